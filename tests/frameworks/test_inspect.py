import pytest

from daywork.core.registry import select_tasks
from support.frameworks import LADDERS, LEVEL, eval_records, model_of, run_on_loopback, scripts_of
from support.processes import BIN
from support.scripted_model import fails

inspect_log = pytest.importorskip("inspect_ai.log", reason="needs the inspect extra")
pytestmark = pytest.mark.slow


def inspect_eval(tasks, model, folder, *flags):
    names = [f"daywork/{task.split('/')[1]}" for task in tasks]
    command = [BIN / "inspect", "eval", *names, "--model", "openai-api/local/scripted", *flags]
    done = run_on_loopback(
        [*command, "--display", "none"], folder, LOCAL_BASE_URL=model.url, LOCAL_API_KEY="none"
    )
    logs = [inspect_log.read_eval_log(file) for file in folder.glob("logs/*.eval")]
    assert len(logs) == len(names), done.stdout + done.stderr
    by_name = {log.eval.task: log for log in logs}
    return [by_name[name] for name in names]


def test_it_gets_the_scores_and_explanations_of_eval(tmp_path, monkeypatch):
    scripts = {}
    for task in LADDERS:
        scripts |= scripts_of(task, tmp_path / task)
    with model_of(scripts) as model:
        logs = inspect_eval(LADDERS, model, tmp_path, "-T", f"level={LEVEL}", "-T", "episodes=2")
        for task, log in zip(LADDERS, logs, strict=True):
            assert log.status == "success", log.error
            records = eval_records(task, model, tmp_path / task, monkeypatch)
            for sample, record in zip(log.samples, records, strict=True):
                (score,) = sample.scores.values()
                assert score.value == record["score"]
                assert score.explanation.endswith("\n".join(record["grade"]["explanation"]))
                assert [m.role for m in sample.messages] == [m["role"] for m in record["messages"]]


def test_a_limit_scores_what_was_played_and_an_outage_has_no_score(tmp_path):
    scripts = scripts_of("task_manager/plan", tmp_path)
    list(scripts.values())[1][1] = fails(401)
    flags = ("-T", f"level={LEVEL}", "-T", "episodes=2", "--message-limit", 7, "--no-fail-on-error")
    with model_of(scripts) as model:
        (log,) = inspect_eval(["task_manager/plan"], model, tmp_path, *flags)
    limited, lost = log.samples
    (score,) = limited.scores.values()
    assert limited.limit and score.value < 1 and score.metadata["gave_up"]
    assert lost.error and not lost.scores


def test_every_task_plays_and_a_bad_level_is_refused_at_once(tmp_path):
    from inspect_ai import eval as run
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    names = [f"daywork/{task.id}" for _, task in select_tasks()]

    def silent(messages, *request):
        stop = "model_length" if len(messages) > 2 else "stop"
        output = ModelOutput.from_content("silent", "No.", stop)
        output.usage = ModelUsage()  # Without it, the mock downloads a tokenizer to count with.
        return output

    model = get_model("mockllm/silent", custom_outputs=silent)
    settings = {"model": model, "log_dir": str(tmp_path), "display": "none"}
    logs = run(names, task_args={"episodes": 1}, **settings)
    assert [log.status for log in logs] == ["success"] * len(names)
    assert "context is full" in logs[0].samples[0].scores["grade"].metadata["gave_up"]
    with pytest.raises(ValueError, match="easy has no levels"):
        run("daywork/easy", task_args={"level": 5}, **settings)

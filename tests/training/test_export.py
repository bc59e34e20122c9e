import json
import shutil

import pytest

import daywork
from daywork.cli import main
from daywork.evaluation.runs import read_episodes
from support.scripted_model import ScriptedModel, calls, says


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    flags = ["--split", "train", "--episodes", "1", "--workers", "1", "--out", str(folder)]
    assert main(["eval", "--agent", "greedy", *flags]) == 0
    return folder


@pytest.fixture
def run(played, tmp_path):
    return shutil.copytree(played, tmp_path / "run")


def export(run, *flags):
    assert main(["export", str(run), *flags]) == 0
    return [json.loads(line) for line in (run / "chats.jsonl").read_text().splitlines()]


def rewrite(run, change):
    lines = [json.dumps(change(record)) + "\n" for record in read_episodes(run)]
    (run / "episodes.jsonl").write_text("".join(lines))


def test_a_chat_is_what_a_model_making_those_calls_would_see(run):
    rows = export(run, "--min-score", "0")
    assert {row["env"] for row in rows} == {"scheduling", "task_manager", "focus"}
    for row in rows:
        session = daywork.ToolSession(row["env"], task_id=row["task_id"], seed=row["seed"])
        _, opening, *turns, closing = row["messages"]
        assert opening == {"role": "user", "content": session.opening}
        for said, answer in zip(turns[::2], turns[1::2], strict=True):
            call = said["tool_calls"][0]["function"]
            assert call["name"] in [tool["function"]["name"] for tool in row["tools"]]
            assert answer["content"] == session.call(call["name"], call["arguments"])
        assert session.done and session.score == row["score"]
        assert "tool_calls" not in closing


def test_episodes_are_filtered_by_score_and_by_default_by_the_target(run):
    scores = [record["score"] for record in read_episodes(run)]
    cut = sorted(scores)[len(scores) // 2]
    kept = export(run, "--min-score", str(cut))
    assert [row["score"] for row in kept] == [score for score in scores if score >= cut]
    tasks = {row["task_id"] for row in export(run)}
    assert "easy" in tasks and "task_3" not in tasks


def test_lost_episodes_are_counted_and_left_out(run, capsys):
    lost = {"score": None, "passed": None, "error": "outage"}
    rewrite(run, lambda record: record | lost if record["env"] == "focus" else record)
    assert "focus" not in {row["env"] for row in export(run, "--min-score", "0")}
    assert "3 lost" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("change", "flags", "said"),
    [
        ({"score": 0.0}, [], "nothing to export"),
        ({"score": 0.987}, [], "run `daywork eval` again"),
        ({"version": 99, "format": 1, "texts": []}, [], "with version 99"),
        ({}, ["--verbatim"], "no model"),
    ],
)
def test_a_failed_export_leaves_the_old_file(run, capsys, change, flags, said):
    (run / "chats.jsonl").write_text("old")
    rewrite(run, lambda record: record | change)
    assert main(["export", str(run), *flags]) == 2
    assert said in capsys.readouterr().err
    assert (run / "chats.jsonl").read_text() == "old"


@pytest.mark.parametrize("name", ["episodes.jsonl", "run.json", "report.html", "notes.txt"])
def test_it_overwrites_nothing_but_an_export(run, name):
    (run / "notes.txt").write_text("mine")
    before = (run / name).read_bytes()
    assert main(["export", str(run), "--out", str(run / name)]) == 2
    assert (run / name).read_bytes() == before
    assert [main(["export", str(run), "--out", str(run / "new")]) for _ in range(2)] == [0, 0]


def test_a_model_s_run_exports_clean_or_verbatim(tmp_path, monkeypatch, capsys):
    adds = [calls(("add", {"title": title})) for title in "AB"]
    with ScriptedModel(says("Let me think."), *adds, calls(("list", {}))) as model:
        for name, value in model.env.items():
            monkeypatch.setenv(name, value)
        flags = ["--task", "easy", "--episodes", "1", "--out", str(tmp_path)]
        assert main(["eval", "--agent", "llm", *flags]) == 0
    ((clean,), (verbatim,)) = export(tmp_path), export(tmp_path, "--verbatim")
    assert "Let me think." in str(verbatim) and "Let me think." not in str(clean)
    singles = [{"title": "A"}, {"title": "B"}]
    for row, added in ((clean, [{"tasks": [each]} for each in singles]), (verbatim, singles)):
        made = [call for each in row["messages"] for call in each.get("tool_calls", [])]
        assert [c["function"]["arguments"] for c in made] == [*added, {}]
    assert "test is held out" in capsys.readouterr().err


@pytest.mark.train
def test_datasets_loads_it_unchanged_and_trl_trains_on_it(run, tiny_model, tmp_path):
    from datasets import Dataset
    from trl import SFTConfig, SFTTrainer

    rows = export(run, "--min-score", "0")
    dataset = Dataset.from_json(str(run / "chats.jsonl"), cache_dir=str(tmp_path / "cache"))
    assert list(dataset) == rows
    arguments = SFTConfig(
        str(tmp_path / "sft"),
        max_steps=1,
        per_device_train_batch_size=1,
        max_length=None,
        assistant_only_loss=True,
        use_cpu=True,
        bf16=False,
        report_to="none",
    )
    assert SFTTrainer(tiny_model, args=arguments, train_dataset=dataset).train().training_loss > 0

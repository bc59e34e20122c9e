import json
import os

import pytest

from support.frameworks import LADDERS, LEVEL, eval_records, model_of, run_on_loopback, scripts_of
from support.processes import Server
from support.scripted_model import fails

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif("VF_EVAL" not in os.environ, reason="set VF_EVAL to the path of vf-eval"),
]


def vf_eval(task, url, model, folder, *flags):
    """The traces of seeds 0 and 1."""
    taskset = {"url": url, "task-id": task, "level": LEVEL, "episodes": 2}
    command = [os.environ["VF_EVAL"], "daywork-verifiers", "--no-push", "--no-rich", *flags]
    command += [part for key, value in taskset.items() for part in (f"--env.taskset.{key}", value)]
    command += ["-m", "scripted", "--client.base-url", model.url, "--client.api-key-var", "API_KEY"]
    done = run_on_loopback(command, folder)
    files = list(folder.glob("outputs/*/traces.jsonl"))
    lines = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    traces = [trace for line in lines for trace in line["traces"]]
    assert len(traces) == 2, done.stderr[-3000:]
    return sorted(traces, key=lambda trace: trace["task"]["data"]["idx"])


@pytest.mark.parametrize("task", LADDERS)
def test_it_gets_the_grades_of_eval(task, url, tmp_path, monkeypatch):
    with model_of(scripts_of(task, tmp_path)) as model:
        traces = vf_eval(task, url, model, tmp_path)
        records = eval_records(task, model, tmp_path, monkeypatch)
    for trace, record in zip(traces, records, strict=True):
        assert trace["ok"], trace["errors"]
        assert trace["rewards"]["daywork"]["score"] == record["score"]
        assert trace["info"]["grade"] == record["grade"]


def test_a_limit_or_a_full_context_scores_what_was_played(url, tmp_path):
    scripts = scripts_of("task_manager/plan", tmp_path)
    list(scripts.values())[1][1] = fails(400, "This model's maximum context length is 99 tokens")
    with model_of(scripts) as model:
        cut, full = vf_eval("task_manager/plan", url, model, tmp_path, "--env.agent.max-turns", 3)
    assert cut["ok"] and cut["stop_condition"] == "max_turns"
    assert 0 < cut["rewards"]["daywork"]["score"] < 1
    assert full["ok"] and full["rewards"]["daywork"]["score"] == 0


def test_an_outage_has_no_score(tmp_path):
    with Server() as server, model_of(scripts_of("task_manager/plan", tmp_path)) as model:
        (reply,) = model.replies

        def kills_the_server(request):
            if len(request["messages"]) > 2:
                server.kill()
            return reply(request)

        model.replies = [kills_the_server]
        traces = vf_eval("task_manager/plan", server.url, model, tmp_path)
    for trace in traces:
        assert trace["errors"] and not trace["ok"] and not trace.get("rewards")

"""`inference.py` keeps the convention."""

import os
import re
import subprocess
import sys

from daywork.cli import inference
from support.episodes import TASKS
from support.processes import ROOT, free_port
from support.scripted_model import ScriptedModel, calls, fails, says

EPISODE = re.compile(
    r"\[START\] task=(\S+) env=(\S+) model=(\S+)\n"
    r"((?:\[STEP\] step=\d+ action=.+ reward=-?\d\.\d\d done=(?:true|false) error=.+\n)*)"
    r"\[END\] success=(true|false) steps=(\d+) score=(\d\.\d{3}) rewards=([-\d.,]*)\n"
)


def episodes_in(output):
    assert not EPISODE.sub("", output)
    return EPISODE.findall(output)


def use(model, monkeypatch):
    for name, value in model.env.items():
        monkeypatch.setenv(name, value)


def test_with_no_key_greedy_plays_every_task():
    ran = subprocess.run([sys.executable, "inference.py"], cwd=ROOT, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    episodes = episodes_in(ran.stdout)
    assert [(env, task) for task, env, *_ in episodes] == TASKS
    for _, _, model, lines, _, steps, score, rewards in episodes:
        assert model == "greedy"
        assert re.findall(r"reward=(\S+) done", lines) == rewards.split(",")
        assert lines.count("\n") == int(steps)
        assert score in ran.stderr


def test_with_a_key_the_model_plays(url, monkeypatch, capsys):
    script = calls(("complete", {"title": "two\nlines"})), says("?")
    with ScriptedModel(*script) as model:
        use(model, monkeypatch)
        assert inference.main(["--task", "easy", "--url", url]) == 0
    ((_, _, name, lines, success, *_),) = episodes_in(capsys.readouterr().out)
    assert (name, success) == ("scripted", "false")
    assert "reward=0.00 done=false error=" in lines and "error=null" not in lines


def test_an_outage_still_prints_the_end_line_and_fails(url, monkeypatch, capsys):
    with ScriptedModel(fails(500)) as model:
        use(model, monkeypatch)
        assert inference.main(["--env", "focus", "--url", url]) == 1
    output = capsys.readouterr()
    assert [steps for *_, steps, _, _ in episodes_in(output.out)] == ["0"] * 3
    assert "ModelError" in output.err


def test_a_missing_server_still_prints_the_end_line_and_fails(capsys):
    assert inference.main(["--task", "easy", "--url", f"http://127.0.0.1:{free_port()}"]) == 1
    assert len(episodes_in(capsys.readouterr().out)) == 1


def test_a_users_own_agent_is_found_in_the_current_folder(url, tmp_path, monkeypatch, capsys):
    (tmp_path / "quitter.py").write_text("def act(seen): return {'command': 'submit'}")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [p for p in sys.path if p != os.getcwd()])
    assert inference.main(["--task", "easy", "--url", url, "--agent", "quitter:act"]) == 0
    assert '{"command":"submit"}' in capsys.readouterr().out


def test_an_unknown_task_lists_the_known_ones(capsys):
    assert inference.main(["--task", "nope"]) == 2
    assert "focus/task_1" in capsys.readouterr().err

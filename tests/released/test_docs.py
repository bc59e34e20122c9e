"""What the docs of 0.1.0 show still works. `frozen/` holds copies of it, which are never edited."""

import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import tomllib
from importlib import import_module
from importlib.metadata import EntryPoint
from pathlib import Path
from pkgutil import resolve_name

import pytest
import requests
from openenv.core import GenericEnvClient

import daywork as package
from daywork import cli
from daywork.cli import inference
from support.evaluation import daywork
from support.processes import BIN, ROOT, Server, python_path
from training.conftest import tiny_model  # noqa: F401

FROZEN = Path(__file__).parent / "frozen"
COMMANDS = re.findall(r"^[^#\n].*", (FROZEN / "commands.txt").read_text(), re.M)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_page(page, changes=()):
    """Runs a page's Python blocks as one script, and returns its variables."""
    program = (FROZEN / "programs" / f"{page}.txt").read_text()
    for old, new in changes:
        assert old in program
        program = program.replace(old, new)
    Path("program.py").write_text(program)
    return runpy.run_path("program.py", run_name="__main__")


def test_the_readme_adds_a_task(capsys):
    run_page("readme")
    assert capsys.readouterr().out.endswith("\n0.15\n")


def test_the_python_page_plays_in_process_and_with_both_clients(url, capsys):
    found = run_page("python", [("http://localhost:8000", url)])
    assert found["observation"].error is None and found["observation"].step_count > 0
    assert found["result"].observation.error is None
    assert capsys.readouterr().out.endswith(" False\n0\n")


@pytest.mark.parametrize("page", ["focus", "scheduling", "task_manager"])
def test_an_environments_page_plays_a_step(page):
    found = run_page(page)
    # The scheduling and task manager pages end on a reset with an instance.
    seen = found["env"].state.observation
    if page == "focus":
        assert found["env"].state.step_count == 1
    else:
        listed = seen["employees"] if page == "scheduling" else seen["tasks"]
        names = [each.get("name") or each["title"] for each in listed]
        assert names == (["Ana"] if page == "scheduling" else ["Draft", "Send"])


def test_the_evaluation_page_writes_and_reads_a_run():
    found = run_page("evaluation")
    scores = [episode["score"] for episode in found["read_episodes"](found["folder"])]
    assert len(scores) >= 60
    assert found["summary"].headline.score.mean == pytest.approx(sum(scores) / len(scores))


@pytest.mark.train
def test_the_training_page_takes_a_grpo_step(tiny_model):  # noqa: F811
    small = "=32, max_steps=1, use_cpu=True, bf16=False, report_to='none'"
    changes = [("HuggingFaceTB/SmolLM2-135M-Instruct", tiny_model), ("=4096", small)]
    changes += [("seeds=1000", "seeds=1"), ("    GRPOTrainer(", "    result = GRPOTrainer(")]
    assert run_page("training", changes)["result"].global_step == 1


@pytest.mark.parametrize("env", ["scheduling", "task_manager", "focus"])
def test_each_package_exports_its_three_classes(env):
    module, stem = import_module(f"daywork_{env}"), env.title().replace("_", "")
    seen = getattr(module, f"{stem}Environment")().reset(seed=0)
    assert isinstance(seen, getattr(module, f"{stem}Observation"))
    assert getattr(module, f"{stem}Action").model_json_schema()["properties"]


def test_the_names_in_the_text_can_be_imported():
    assert issubclass(package.CapacityError, Exception)
    with pytest.raises(package.ProtocolError):
        package.make("focus").reset(task_id="chess")
    for name in ("Name", "Text"):
        assert resolve_name(f"daywork.core.fields:{name}")
    scripts = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["scripts"]
    for name in ("daywork", "server"):
        assert callable(EntryPoint(name, scripts[name], "console_scripts").load())


def test_the_server_page_and_openenvs_own_client(url):
    with requests.Session() as jar:
        jar.post(f"{url}/task_manager/reset", '{"task_id": "easy", "view": "text"}')
        step = jar.post(f"{url}/task_manager/step", '{"command": "add", "title": "Pay the rent"}')
        jar.delete(f"{url}/task_manager/session")
    assert step.json()["reward"] == 0.15
    with GenericEnvClient(base_url=url).sync() as env:
        assert env.reset(task_id="focus/task_1").observation["task_id"] == "focus/task_1"


@pytest.mark.slow
def test_plain_uvicorn_serves_the_app():
    with Server(command=[BIN / "uvicorn", "server.app:app", "--port", "{port}"], cwd=ROOT) as app:
        assert requests.post(f"{app.url}/focus/reset").json()["done"] is False


@pytest.mark.parametrize("line", COMMANDS)
def test_the_command_line_is_accepted(line, monkeypatch):
    """An option that is gone ends in argparse's exit, and never reaches `run_command`."""
    parsed = []
    monkeypatch.setattr(cli, "run_command", lambda run, args: parsed.append(args))
    # The changelog tells users to drop this option.
    line = line.replace(" --share-prefixes", "")
    program, *arguments = shlex.split(line.removeprefix("python "))
    (cli if program == "daywork" else inference).main(arguments)
    assert len(parsed) == 1


@pytest.mark.slow
def test_the_cheap_commands_run():
    shutil.copytree(ROOT / "examples", "examples")
    for line in [
        "solve examples/tasks.csv --today 2027-03-01 --out plan.xlsx",
        "check examples/tasks.csv plan.xlsx --today 2027-03-01",
        "solve examples/cafe --out plan.xlsx --time-limit 1",
        "check examples/cafe plan.xlsx",
        "solve examples/ward.txt --time-limit 1",
        "eval --agent greedy --problem examples/cafe",
        "eval --agent oracle --split train --task plan --out .daywork/oracle",
        "export .daywork/oracle",
        "replay .daywork/oracle",
    ]:
        assert daywork(*line.split()) == 0, line
    assert len(Path(".daywork/oracle/chats.jsonl").read_text().splitlines()) == 100


@pytest.fixture
def parcels(tmp_path):
    """Variables for a process in which the example environment is installed."""
    project = tomllib.loads((FROZEN / "parcels/pyproject.toml").read_text())["project"]
    target = project["entry-points"]["daywork.envs"]["parcels"]
    info = tmp_path / "site/daywork_parcels-0.1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: daywork-parcels\nVersion: 0.1.0\n")
    (info / "entry_points.txt").write_text(f"[daywork.envs]\nparcels = {target}\n")
    return python_path(info.parent, FROZEN / "parcels")


def output_of(variables, *command):
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_example_environment_is_evaluated(parcels):
    line = "eval --env parcels --agent oracle --episodes 20 --json"
    headline = json.loads(output_of(parcels, BIN / "daywork", *line.split()))["headline"]
    assert (headline["episodes"], headline["score"]["mean"]) == (20, 1)


@pytest.mark.slow
def test_the_example_environment_is_audited_served_and_played(parcels):
    audit = output_of(parcels, BIN / "daywork", "audit", "--env", "parcels", "--seeds", "2")
    assert "Breaches: 0." in audit
    with Server(env=parcels) as server:
        assert "swagger" in requests.get(f"{server.url}/parcels/docs").text
        script = [sys.executable, ROOT / "inference.py", "--env", "parcels", "--url", server.url]
        log = output_of(parcels, *script).splitlines()
    assert log[0] == "[START] task=label env=parcels model=greedy"
    assert re.fullmatch(r"\[END\] success=\w+ steps=\d+ score=\d\.\d{3} rewards=\S+", log[-1])

"""The files at the root, and the command's version."""

import shutil
import subprocess
import sys
import tomllib

import pytest

from daywork.cli import main
from support.processes import ROOT


@pytest.fixture
def run_beside_a_clone(tmp_path):
    (tmp_path / "daywork").mkdir()
    for name in "__init__.py", "client.py", "models.py":
        shutil.copy(ROOT / name, tmp_path / "daywork")

    def run(script, *flags):
        (tmp_path / "script.py").write_text(script)
        command = [sys.executable, *flags, "script.py"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run


def test_a_script_beside_a_clone_named_daywork_gets_the_package(run_beside_a_clone):
    done = run_beside_a_clone(
        "import daywork.client, daywork.cli, daywork.core.registry\n"
        "daywork.cli.skip_gradio()\n"
        "assert daywork.client.__path__ and daywork.make is daywork.core.registry.make\n"
        "print(daywork.make('focus').reset(seed=7).seed)"
    )
    assert done.stdout == "7\n", done.stderr


def test_a_clone_that_is_not_installed_says_so(run_beside_a_clone):
    assert "not installed: pip install" in run_beside_a_clone("import daywork", "-S", "-E").stderr


def test_version_prints_the_projects_version(capsys):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"daywork {project['version']}\n"


@pytest.mark.parametrize("name", ["README.md", "Dockerfile", "openenv.yaml"])
def test_what_openenv_push_reads_in_the_locales_encoding_survives_cp1252(name):
    # Five bytes are undefined in cp1252. They occur in the UTF-8 of ” and of many emoji.
    content = (ROOT / name).read_bytes()
    assert content.decode("cp1252").encode("cp1252") == content

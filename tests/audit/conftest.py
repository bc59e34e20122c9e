import sys
import tomllib
from pathlib import Path

import pytest

from support.processes import python_path

TOY = Path(__file__).parent / "toy"
sys.path.append(str(TOY))


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """Variables for a process in which the toy and its flawed variants are installed."""
    project = tomllib.loads((TOY / "pyproject.toml").read_text())["project"]
    entries = project["entry-points"]["daywork.envs"]
    entries |= {name: f"planted:{name.upper()}" for name in ("farm", "leak", "bare")}
    info = tmp_path_factory.mktemp("site") / "daywork_parcels-0.1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: daywork-parcels\nVersion: 0.1.0\n")
    lines = [f"{name} = {target}\n" for name, target in entries.items()]
    (info / "entry_points.txt").write_text("".join(["[daywork.envs]\n", *lines]))
    return python_path(info.parent, TOY)

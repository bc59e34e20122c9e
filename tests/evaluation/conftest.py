import pytest

from support.evaluation import EASY, SOLVES_EASY
from support.scripted_model import ScriptedModel


@pytest.fixture
def model(monkeypatch):
    with ScriptedModel(SOLVES_EASY) as scripted:
        for name, value in scripted.env.items():
            monkeypatch.setenv(name, value)
        yield scripted


@pytest.fixture
def command(tmp_path):
    return ("eval", "--agent", "llm", *EASY, "--episodes", 6, "--retries", 0, "--out", tmp_path)

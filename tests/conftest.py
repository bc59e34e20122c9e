import pytest
from hypothesis import HealthCheck, settings

from daywork.agents.endpoint import KEY_VARIABLES
from daywork.core.lazy import skip_gradio
from support.processes import Server

skip_gradio()

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def url():
    """The address of one `daywork serve` that tests share."""
    with Server() as server:
        yield server.url


@pytest.fixture(autouse=True)
def no_real_endpoint(monkeypatch):
    """A developer's own key must never be spent by a test."""
    for name in (*KEY_VARIABLES, "API_BASE_URL", "OPENAI_BASE_URL", "MODEL_NAME"):
        monkeypatch.delenv(name, raising=False)

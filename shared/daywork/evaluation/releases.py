"""Says what can play a stored episode whose task has changed."""

from collections.abc import Mapping

from daywork.agents.headline import OWN_ENVS, env_of, installed_task
from daywork.recording import RELEASE

_RELEASE_OF_VERSION = {1: "Daywork 0.1.0"}


def release_needed(task: str, version: int, stored_by: str | None = None) -> str | None:
    """None if this version of `env/task` is the installed one. `stored_by` is a run's `daywork`."""
    found, env = installed_task(task), env_of(task)
    if found is not None and found.version == version:
        return None
    if env not in OWN_ENVS:
        return f"the release of {env} with version {version} of {task}"
    if stored_by and stored_by != RELEASE:
        return f"Daywork {stored_by}"
    return _RELEASE_OF_VERSION.get(version, f"a Daywork with version {version} of {task}")


def releases_needed(versions: Mapping[str, int], stored_by: str | None = None) -> str:
    """Empty if all of these are installed."""
    needed = (release_needed(task, version, stored_by) for task, version in versions.items())
    return " and ".join(dict.fromkeys(filter(None, needed)))

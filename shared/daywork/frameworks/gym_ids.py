"""Gives Gymnasium an id for each of our tasks, without loading OpenEnv."""

from importlib.metadata import distribution

import gymnasium

from daywork.core.registry import GROUP, select_tasks

# Another package's spec may be the very module that is importing `daywork`, so it is not loaded.
for _entry in distribution("daywork").entry_points.select(group=GROUP):
    for _spec, _task in select_tasks(_entry.name):
        gymnasium.register(
            f"daywork/{_task.id}-v0",
            "daywork.frameworks.gym:GymEnv",
            kwargs={"task": f"{_spec.name}/{_task.id}"},
        )

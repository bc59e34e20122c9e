"""What one FastAPI app serves: every environment at the root, or one at its mount."""

from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import Any

from daywork.core.registry import all_specs
from daywork.core.spec import EnvSpec, Task


@dataclass
class Site:
    mount: EnvSpec | None

    @property
    def name(self) -> str:
        return self.mount.name if self.mount else "daywork"

    @property
    def description(self) -> str:
        if self.mount:
            return self.mount.description
        names = ", ".join(spec.name for spec in self.specs)
        return f"Environments about spending time well: {names}. Write task_id as env/task."

    @cached_property
    def specs(self) -> list[EnvSpec]:
        return [self.mount] if self.mount else all_specs()

    @cached_property
    def tasks(self) -> dict[str, tuple[EnvSpec, Task]]:
        """By `task_id`, as this site writes it."""
        return {
            task.id if self.mount else f"{spec.name}/{task.id}": (spec, task)
            for spec in self.specs
            for task in spec.tasks
        }

    @property
    def action_type(self) -> Any:
        return reduce(or_, (spec.action_model for spec in self.specs))

    @property
    def observation_type(self) -> Any:
        return reduce(or_, (spec.observation_model for spec in self.specs))

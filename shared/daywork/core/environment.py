"""An `Episode` as an OpenEnv `Environment`."""

from collections.abc import Mapping
from copy import deepcopy
from importlib.metadata import version
from inspect import iscoroutinefunction
from typing import Any, ClassVar, Self, TypeVar, cast

from openenv.core.env_server.interfaces import Environment, Transform
from openenv.core.env_server.types import EnvironmentMetadata
from openenv.core.rubrics import Rubric

from daywork.core import splits
from daywork.core.episode import NO_EPISODE, Episode
from daywork.core.errors import ProtocolError, validate
from daywork.core.models import DayworkAction, DayworkObservation, DayworkState
from daywork.core.options import ResetOptions, takes_a_turn
from daywork.core.spec import EnvSpec

ActT = TypeVar("ActT", bound=DayworkAction)
ObsT = TypeVar("ObsT", bound=DayworkObservation)


class DayworkEnvironment(Environment[ActT, ObsT, DayworkState]):
    """A subclass only sets `spec`. A `rubric` replaces each step's reward, and never the score."""

    SUPPORTS_CONCURRENT_SESSIONS = True
    spec: ClassVar[EnvSpec]

    def __init__(
        self, transform: Transform[ObsT] | None = None, rubric: Rubric | None = None
    ) -> None:
        if rubric is not None and iscoroutinefunction(rubric.forward):
            raise TypeError("rubric: steps are synchronous, so its forward cannot be async")
        super().__init__(transform, rubric)
        self._episode: Episode | None = None
        self._turn = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def episode(self) -> Episode:
        if self._episode is None:
            raise ProtocolError(NO_EPISODE)
        return self._episode

    def resume(self, episode: Episode) -> ObsT:
        """Takes over an episode that was begun elsewhere."""
        self._episode = episode
        return self._typed(episode.observation())

    def reset(self, seed: int | None = None, episode_id: str | None = None, **options: Any) -> ObsT:
        parsed = validate(ResetOptions, {"seed": seed, "episode_id": episode_id, **options})
        episode = Episode(self.spec, parsed, self._turn)
        self._turn += takes_a_turn(parsed)
        self._reset_rubric()
        return self._apply_transform(self.resume(episode))

    def step(
        self, action: ActT | Mapping[str, Any], timeout_s: float | None = None, **unused: Any
    ) -> ObsT:
        judged = self.rubric is not None and not self.episode.done
        seen = self._typed(self.episode.step(action))
        if judged:
            parsed = cast(ActT, validate(self.spec.action_model, action))
            reward = float(self._apply_rubric(parsed, seen))
            seen = seen.model_copy(
                update={"reward": reward, "reward_components": {"rubric": reward}}
            )
        return self._apply_transform(seen)

    def _typed(self, observation: dict[str, Any]) -> ObsT:
        return cast(ObsT, self.spec.observation_model.model_validate(observation))

    @property
    def state(self) -> DayworkState:
        return DayworkState(**deepcopy(self._episode.state())) if self._episode else DayworkState()

    def get_metadata(self) -> EnvironmentMetadata:
        return EnvironmentMetadata(
            name=self.spec.name, description=self.spec.description, version=version("daywork")
        )

    def list_splits(self) -> list[str]:
        return list(splits.SEEDS_IN_SPLIT)

    def num_tasks(self, split: str) -> int:
        return splits.row_count(self.spec, split)

    def get_task(self, split: str, index: int) -> dict[str, Any]:
        return splits.row(self.spec, split, index)

    def get_task_range(
        self, split: str, start: int | None = None, stop: int | None = None
    ) -> list[dict[str, Any]]:
        return [self.get_task(split, i) for i in splits.row_indices(self.spec, split, start, stop)]

    def list_tasks(self, split: str) -> list[dict[str, Any]]:
        return self.get_task_range(split)

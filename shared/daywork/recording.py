"""An episode in play, in this process or on a server, and its line in a run."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from importlib.metadata import version
from typing import Any, Self

from daywork.client.websocket import Client
from daywork.core.episode import Episode
from daywork.core.errors import validate
from daywork.core.models import DayworkObservation, Grade
from daywork.core.options import DEFAULT_REWARD, ResetOptions
from daywork.core.registry import make
from daywork.core.spec import EnvSpec

RECORD_FORMAT = 2
RELEASE = version("daywork")
_NAMING_THE_PROBLEM = ("task_id", "split", "seed", "index")

OnStep = Callable[[dict[str, Any], DayworkObservation], None]


def open_env(name: str, url: str | None = None) -> AbstractContextManager[Any]:
    """An environment on the server at `url`, or else in this process."""
    return Client(url, name).sync() if url else make(name)


def new_record(
    agent: str, spec: EnvSpec, options: Mapping[str, Any], rollout: int = 0
) -> dict[str, Any]:
    """The record of an episode before its first step. `options` name a task and a seed."""
    return {
        "format": RECORD_FORMAT,
        "daywork": RELEASE,
        "env": spec.name,
        "task_id": options["task_id"],
        "version": spec.task(options["task_id"]).version,
        "split": options.get("split", "train"),
        "seed": options["seed"],
        # The reward is always named, since a record without one means `dense`.
        "options": {"reward": DEFAULT_REWARD}
        | {k: v for k, v in options.items() if k not in _NAMING_THE_PROBLEM},
        "rollout": rollout,
        "agent": agent,
        "actions": [],
        "rewards": [],
        "score": None,
        "passed": None,
        "error": None,
        "grade": None,
        "refusals": 0,
        "texts": [],
    }


class Recording:
    """Steps `env`, which was reset with `options` and now shows `observation`."""

    def __init__(
        self, env: Any, spec: EnvSpec, options: Mapping[str, Any], observation: DayworkObservation
    ) -> None:
        self.env, self.spec, self.observation = env, spec, observation
        given = {name: value for name, value in options.items() if value is not None}
        self.options = given | {"task_id": observation.task_id, "seed": observation.seed}
        self.actions: list[dict[str, Any]] = []
        self.rewards: list[float] = []
        self.refusals = 0
        # The opening and each action's answer, if play is in the text view.
        self.texts = [observation.text] if observation.text else []
        # Why the player stopped before the game did.
        self.gave_up: str | None = None
        # More fields for the record, such as a model's chat.
        self.details: dict[str, Any] = {}
        self.on_step: OnStep | None = None

    @classmethod
    def start(cls, env: Any, spec: EnvSpec, options: Mapping[str, Any]) -> Self:
        return cls(env, spec, options, _observation(env.reset(**options)))

    @property
    def done(self) -> bool:
        return self.observation.done or self.gave_up is not None

    def step(self, given: Any) -> DayworkObservation:
        action = validate(self.spec.action_model, given, "action")
        self.observation = seen = _observation(self.env.step(action))
        self.actions.append(action.as_json())
        self.rewards.append(seen.reward or 0.0)
        self.refusals += seen.error is not None
        if self.texts:
            self.texts.append(seen.text)
        if self.on_step:
            self.on_step(self.actions[-1], seen)
        return seen

    def score(self) -> float:
        """The score if play stops now."""
        if self.observation.done:
            return self.observation.score
        _, grade = replay_as_text(self.spec, self.options, self.actions)
        return grade.score

    def record(self, agent: str, rollout: int = 0, error: str | None = None) -> dict[str, Any]:
        """A line of `episodes.jsonl`. With an `error` the episode is lost, and has no score."""
        record = new_record(agent, self.spec, self.options, rollout)
        record.update(actions=self.actions[:], rewards=self.rewards[:], error=error)
        record.update(refusals=self.refusals, texts=self.texts[:])
        if error is None:
            grade = self.observation.grade
            if grade is None or not self.texts:
                record["texts"], replayed = replay_as_text(self.spec, self.options, self.actions)
                grade = grade or replayed
            score, record["grade"] = grade.score, grade.model_dump(mode="json")
            record.update(score=score, passed=self.spec.task(record["task_id"]).passes(score))
            if not self.observation.done:
                record["gave_up"] = self.gave_up or "play stopped"
        return record | self.details


def replay_as_text(
    spec: EnvSpec, options: Mapping[str, Any], actions: Sequence[Any]
) -> tuple[list[str], Grade]:
    """The texts, and the grade if play stops after `actions`, from a replay in this process."""
    episode = Episode(spec, validate(ResetOptions, {**options, "view": "text"}))
    texts = [episode.observation()["text"]]
    texts += [episode.step(action)["text"] for action in actions]
    episode.abandon()
    return texts, Grade.model_validate(episode.grade())


def _observation(result: Any) -> DayworkObservation:
    # A client wraps the observation in a `StepResult`; an environment does not.
    observation: DayworkObservation = getattr(result, "observation", result)
    return observation

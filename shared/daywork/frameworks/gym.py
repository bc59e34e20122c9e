"""A task as a Gymnasium environment on text."""

import string
from typing import Any

import gymnasium
from gymnasium.error import ResetNeeded

from daywork.core.limits import MAX_ACTION_BYTES, MAX_TRANSCRIPT_LENGTH
from daywork.core.registry import route
from daywork.core.splits import SEEDS_IN_SPLIT
from daywork.tools.replies import json_instructions
from daywork.tools.session import OVER, ToolSession


class AnyText(gymnasium.spaces.Text):
    """Samples ASCII and holds any characters, since a user's own titles may be in any script."""

    def __init__(self, max_length: int) -> None:
        super().__init__(max_length, min_length=0, charset=string.printable)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) and len(x) <= self.max_length


class GymEnv(gymnasium.Env[str, str]):
    """Plays `task`, written `env/task`. An action is a model's reply; `options` are `reset`'s."""

    def __init__(self, task: str, url: str | None = None, **options: Any) -> None:
        self._spec, task_id = route(task)
        self._url, self._options = url, {"task_id": task_id, **options}
        self._session: ToolSession | None = None
        self.observation_space = AnyText(MAX_TRANSCRIPT_LENGTH)
        self.action_space = AnyText(MAX_ACTION_BYTES)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        super().reset(seed=seed)
        chosen = self._options | (options or {})
        if seed is not None:
            chosen["seed"] = seed
        elif chosen.get("seed") is None and chosen.get("index") is None:
            chosen["seed"] = int(self.np_random.integers(SEEDS_IN_SPLIT["train"]))
        session = ToolSession(self._spec.name, self._url, **chosen)
        self.close()
        self._session = session
        how = json_instructions(self._spec.action_model, session.verbs)
        info = {"seed": session.observation.seed, "tools": session.tools}
        return f"{session.opening}\n{how}", info

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        if (session := self._session) is None:
            raise ResetNeeded("call reset before step")
        if not isinstance(action, str):
            raise TypeError(f"an action is text, such as JSON, not {type(action).__name__}")
        text, reward = (OVER, 0.0) if session.done else _play(session, action)
        if not session.done:
            return text, reward, False, False, {}
        record = session.record()
        truncated = session.observation.done and record["grade"]["truncated"]
        info = {"score": record["score"], "grade": record["grade"]}
        return text, reward, not truncated, truncated, info

    def close(self) -> None:
        if self._session:
            self._session.close()
            self._session = None


def _play(session: ToolSession, reply: str) -> tuple[str, float]:
    recording = session.recording
    played = len(recording.rewards)
    session.reply({"role": "assistant", "content": reply})
    reward = sum(recording.rewards[played:], 0.0)
    if recording.gave_up:
        # What is judged at the end is paid too, so that walking away dodges nothing.
        reward += session.score - session.observation.score
    return session.messages[-1]["content"], reward

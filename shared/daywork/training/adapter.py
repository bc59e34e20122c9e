"""Any registered environment as TRL's `environment_factory`. It needs nothing of TRL itself."""

import inspect
import json
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import cache, partial
from typing import Any, ClassVar, Literal, Self

from daywork.core.errors import ProtocolError, unknown
from daywork.core.options import ResetOptions
from daywork.core.registry import env_names, get_spec
from daywork.core.spec import EnvSpec, Task
from daywork.recording import Recording, open_env
from daywork.tools.schemas import Tool, tools_of
from daywork.tools.session import OVER, ToolSession

REWARDS = ("score", "dense")
# As JSON text, these survive a dataset whose rows differ in shape.
JSON_COLUMNS = ("config", "instance", "replay")
_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "object": dict}

# Given a rollout, its task and its seed, it names the level to play.
LevelPicker = Callable[["Rollout", str, int], int]


class Rollout:
    """One episode at a time. A subclass for each set of tools adds a method for each tool.

    TRL offers every other public method to the model, so it has no others.
    """

    spec: ClassVar[EnvSpec]
    verbs: ClassVar[tuple[str, ...]]
    session: ToolSession

    def __init__(self, env: Any, reward: str, pick_level: LevelPicker | None = None) -> None:
        self.env = env
        self.reward = reward
        self.error: str | None = None
        self._pick_level = pick_level

    def reset(self, **row: Any) -> str:
        """Starts the row's episode. Columns that are no options of `reset` are ignored."""
        options = {name: row.get(name) for name in ResetOptions.model_fields}
        if options["seed"] is None and options["index"] is None:
            raise ProtocolError("seed: each row needs one, so that a group plays one problem")
        if self._pick_level:
            options["level"] = self._pick_level(self, row["task_id"], row["seed"])
        for name in JSON_COLUMNS:
            if isinstance(text := options[name], str):
                options[name] = json.loads(text)
        self.session = ToolSession.of(
            Recording.start(self.env, self.spec, options | {"view": "text", "reward": self.reward})
        )
        self.error = None
        return self.session.opening

    def get_reward(self) -> float | None:
        """None after an outage, which makes TRL leave the rollout out."""
        if self.error:
            return None
        session, score = self.session, self.session.score
        if self.reward == "score":
            return score
        # Walking away must not dodge what the last step would have taken back.
        return sum(session.recording.rewards) + min(0.0, score - session.observation.score)

    def _call(self, name: str, arguments: dict[str, Any]) -> str:
        try:
            return OVER if self.error else self.session.call(name, arguments)
        except Exception as outage:
            # TRL would show it to the model and go on, and the rollout would be blamed.
            self.error = f"{type(outage).__name__}: {outage}"
            return OVER


def tool_methods(rollout: Rollout) -> list[Callable[..., str]]:
    """In the order in which TRL lists them."""
    return [getattr(rollout, name) for name in sorted(rollout.verbs)]


def factory_name(spec: EnvSpec, task: Task) -> str:
    """TRL fixes the tools of a factory, so a task with tools of its own has its own factory."""
    return f"{spec.name}/{task.id}" if task.verbs else spec.name


class Factories(dict[str, Callable[[], Rollout]]):
    """Each under its `factory_name`. TRL never closes what it builds, so `close` does."""

    def __init__(
        self, envs: list[str], url: str | None, reward: str, pick_level: LevelPicker | None = None
    ) -> None:
        self._url, self._reward, self._pick_level = url, reward, pick_level
        self._opened = ExitStack()
        for spec in map(get_spec, envs):
            offered = {spec.name: ()} | {factory_name(spec, t): t.verbs for t in spec.tasks}
            for name, verbs in offered.items():
                self[name] = partial(self._build, _rollout_class(name, spec.name, verbs))

    def _build(self, kind: type[Rollout]) -> Rollout:
        env = self._opened.enter_context(open_env(kind.spec.name, self._url))
        return kind(env, self._reward, self._pick_level)

    def close(self) -> None:
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def environment_factory(*envs: str, url: str | None = None, reward: str = "score") -> Factories:
    """For `GRPOTrainer`: these environments, or all, in this process or on the server at `url`."""
    if reward not in REWARDS:
        raise unknown("reward", reward, REWARDS)
    return Factories(list(envs) or env_names(), url, reward)


@cache
def _rollout_class(name: str, env: str, verbs: tuple[str, ...]) -> type[Rollout]:
    """TRL logs each factory's reward under the name of this class."""
    spec = get_spec(env)
    tools = tools_of(spec.action_model, verbs)
    taken = {"spec", "verbs", "session", *dir(Rollout(None, "score"))}
    for tool in tools:
        if tool.name.startswith("_") or tool.name in taken:
            raise ProtocolError(f"{env}: the TRL adapter cannot offer a tool named {tool.name}")
    methods = {tool.name: _method(tool) for tool in tools}
    return type(name, (Rollout,), {"spec": spec, "verbs": tuple(methods), **methods})


def _method(tool: Tool) -> Callable[..., str]:
    """Transformers reads a tool's schema from its signature, hints and docstring."""

    def method(self: Rollout, /, **arguments: Any) -> str:
        return self._call(tool.name, arguments)

    fields, required = tool.parameters["properties"], tool.parameters["required"]
    hints = {name: _hint(schema) for name, schema in fields.items()}
    kind = inspect.Parameter
    parameters = [kind("self", kind.POSITIONAL_ONLY)] + [
        kind(
            name, kind.KEYWORD_ONLY, default=kind.empty if name in required else None, annotation=t
        )
        for name, t in hints.items()
    ]
    described = [f"    {name}: {_about(name, each)}" for name, each in fields.items()]
    method.__name__ = tool.name
    method.__doc__ = "\n".join([tool.description, *(["", "Args:", *described] if fields else [])])
    method.__annotations__ = hints
    method.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return method


def _about(name: str, schema: Mapping[str, Any]) -> str:
    """A hint cannot name the fields of a list's objects, so the description does."""
    items = schema.get("items", {})
    if fields := items.get("properties"):
        about = (f"{field} ({each.get('description', field)})" for field, each in fields.items())
        return f"Objects with {', '.join(about)}"
    return str(schema.get("description") or items.get("description", name))


def _hint(schema: Mapping[str, Any]) -> Any:
    if "enum" in schema:
        return Literal[tuple(schema["enum"])]
    if schema.get("type") == "array":
        return list[_hint(schema.get("items", {}))]  # type: ignore[misc]
    return _TYPES.get(schema.get("type", ""), Any)

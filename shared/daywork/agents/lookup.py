"""Agents by name."""

import os
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from random import Random
from typing import Any

from daywork.agents.base import Agent, PolicyAgent
from daywork.core.environment import DayworkEnvironment
from daywork.core.errors import ProtocolError, unknown, validate
from daywork.core.policy import Policy
from daywork.core.registry import all_specs
from daywork.core.spec import EnvSpec
from daywork.recording import Recording

_LONGEST_REASON = 300


@dataclass
class BuiltInAgent(PolicyAgent):
    name: str

    def start(self, spec: EnvSpec, env: Any, rng: Random) -> Policy:
        if self.name not in spec.agents:
            raise unknown(f"agent of {spec.name}", self.name, spec.agents)
        policy: Policy = resolve_name(spec.agents[self.name])(rng)
        return policy


class OracleAgent(PolicyAgent):
    name = "oracle"
    in_process_only = True

    def start(self, spec: EnvSpec, env: Any, rng: Random) -> Policy:
        if spec.oracle is None:
            raise ProtocolError(f"agent: {spec.name} has no oracle")
        if not isinstance(env, DayworkEnvironment):
            raise ProtocolError("agent: the oracle sees the hidden problem, so it plays in process")
        best_action = resolve_name(spec.oracle)(env.episode.game)
        return lambda observation: best_action()


@dataclass
class UserAgent(PolicyAgent):
    """`module:callable`: a function of the observation, or a class built for each episode."""

    name: str

    def load(self) -> Any:
        # A console script, unlike `python`, does not look in the current folder.
        if os.getcwd() not in sys.path:
            sys.path.append(os.getcwd())
        try:
            found = resolve_name(self.name)
        except (Exception, SystemExit) as error:
            raise ProtocolError(f"agent: cannot load {self.name}: {_described(error)}") from error
        if not callable(found):
            raise ProtocolError(f"agent: {self.name} is not a function or a class")
        return found

    def start(self, spec: EnvSpec, env: Any, rng: Random) -> Policy:
        found = self.load()
        # Built at the first step, where a fault of its constructor counts as the agent's.
        built: Callable[[], Policy] = cache(found) if isinstance(found, type) else lambda: found
        return lambda observation: built()(observation)

    def play(self, recording: Recording, rng: Random) -> None:
        """Its faults end the episode at its score, or failing on hard problems would pay."""
        policy = self.start(recording.spec, recording.env, rng)
        while not recording.done:
            try:
                given = policy(recording.observation)
            except (ConnectionError, KeyboardInterrupt):
                raise
            except BaseException as error:
                recording.gave_up = f"the agent raised {_described(error)}"
                return
            try:
                action = validate(recording.spec.action_model, given, "action")
            except ProtocolError as fault:
                recording.gave_up = f"the agent returned a malformed {fault}"[:_LONGEST_REASON]
                return
            recording.step(action)


def _described(error: BaseException) -> str:
    """One line, with the place, since no traceback is shown."""
    text = f"{type(error).__name__}: {error}"[:_LONGEST_REASON]
    if isinstance(error, SyntaxError | ImportError):
        return text
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{text} ({Path(frame.filename).name}, line {frame.lineno})"


def get_agent(name: str, **llm_settings: Any) -> Agent:
    if name == "llm":
        from daywork.agents.llm import LlmAgent, LlmSettings

        return LlmAgent(LlmSettings(**llm_settings))
    if name == "oracle":
        return OracleAgent()
    if ":" in name:
        agent = UserAgent(name)
        agent.load()
        return agent
    built_in = dict.fromkeys(agent for spec in all_specs() for agent in spec.agents)
    if name not in built_in:
        raise unknown("agent", name, [*built_in, "oracle", "llm", "module:callable"])
    return BuiltInAgent(name)

"""Agents by name."""

import os
import sys
from dataclasses import dataclass
from pkgutil import resolve_name
from random import Random
from typing import Any

from daywork.agents.base import Agent, PolicyAgent
from daywork.core.environment import DayworkEnvironment
from daywork.core.errors import ProtocolError, unknown
from daywork.core.policy import Policy
from daywork.core.registry import all_specs
from daywork.core.spec import EnvSpec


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
            return resolve_name(self.name)
        except (ImportError, AttributeError, ValueError) as error:
            raise ProtocolError(f"agent: cannot load {self.name}: {error}") from error

    def start(self, spec: EnvSpec, env: Any, rng: Random) -> Policy:
        found = self.load()
        policy: Policy = found() if isinstance(found, type) else found
        return policy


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

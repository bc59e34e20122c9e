"""Daywork's tasks for verifiers. The server's `/chat` plays each reply and gives the grade."""

from collections.abc import Iterator
from typing import Any

import httpx
import openai
import verifiers.v1 as vf
from verifiers.v1.harnesses.utils.compaction import is_context_overflow

__all__ = ["DayworkEnv", "DayworkHarness", "DayworkTaskset"]

_TIMEOUT_S = 120.0


class DayworkConfig(vf.TasksetConfig):
    url: str = "http://localhost:8000"
    """The root of a Daywork server."""
    task_id: str = "task_manager/plan"
    """Written `env/task`."""
    level: int | None = None
    split: str = "test"
    episodes: int = 100
    """Plays seeds 0 to N-1."""


class DayworkData(vf.TaskData):
    chat_url: str
    options: dict[str, Any]


class DayworkTask(vf.Task[DayworkData]):
    @vf.reward
    async def daywork(self, trace: vf.Trace) -> float:
        if "grade" not in trace.info:
            raise RuntimeError("no grade: the server did not answer, or another harness played")
        return float(trace.info["grade"]["score"])


class DayworkTaskset(vf.Taskset[DayworkTask, DayworkConfig]):
    def load(self) -> Iterator[DayworkTask]:
        config = self.config
        url = f"{config.url.rstrip('/')}/chat"
        with httpx.Client(timeout=_TIMEOUT_S) as server:
            for seed in range(config.episodes):
                options = config.model_dump(include={"task_id", "level", "split"}) | {"seed": seed}
                system, opening = _read(server.post(url, json={"options": options}))["messages"]
                data = DayworkData(
                    name=f"{config.task_id} seed {seed}",
                    system_prompt=system["content"],
                    prompt=opening["content"],
                    chat_url=url,
                    options=options,
                )
                yield DayworkTask(data, config.task)


class DayworkHarness(vf.Harness[vf.HarnessConfig]):
    """The stock harnesses play on past a refusal, and stop at a reply that calls no tool."""

    APPENDS_SYSTEM_PROMPT = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace,
        runtime: vf.Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: DayworkData,
    ) -> vf.ProgramResult:
        messages: list[Any] = [{"role": "system", "content": data.system_prompt}]
        replies: list[dict[str, Any]] = []
        async with (
            httpx.AsyncClient(timeout=_TIMEOUT_S) as server,
            openai.AsyncOpenAI(base_url=endpoint, api_key=secret, timeout=None) as model,
        ):
            while True:
                # A timeout while the server is silent must not leave an older grade to be scored.
                trace.info.pop("grade", None)
                chat = {"options": data.options, "replies": replies}
                played = _read(await server.post(data.chat_url, json=chat))
                trace.info["grade"] = played["grade"]
                if played["done"]:
                    break
                messages += [each for each in played["messages"] if each["role"] != "system"]
                try:
                    completion = await model.chat.completions.create(
                        model=ctx.model, messages=messages, tools=played["tools"]
                    )
                except openai.APIStatusError as error:
                    if replies and is_context_overflow(error):
                        break
                    raise
                choice = completion.choices[0]
                if choice.finish_reason in ("content_filter", "error"):
                    raise RuntimeError(f"the model could not reply: {choice.finish_reason}")
                messages.append(choice.message.model_dump(exclude_none=True))
                said = choice.message.model_dump(include={"content", "tool_calls"})
                replies.append(said | {"cut_off": choice.finish_reason == "length"})
        return vf.ProgramResult(exit_code=0, stdout="", stderr="")


class DayworkEnvConfig(vf.EnvConfig):
    # The default would rent a remote sandbox, and this harness runs no code.
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())


class DayworkEnv(vf.Env[DayworkEnvConfig]):
    async def run(self, task: DayworkTask, agents: vf.Agents) -> None:
        await agents.agent.run(task)


def _read(response: httpx.Response) -> Any:
    if response.status_code != 200:
        raise RuntimeError(f"{response.url} answered {response.status_code}: {response.text[:500]}")
    return response.json()

"""Sessions for OpenEnv's harness, whose own adapter takes the last step's reward for the score."""

from typing import Any

from openenv.core.env_server.mcp_types import Tool
from openenv.core.harness import ResourceSession, ResourceSessionFactory, ToolResult, VerifyResult

from daywork.tools.session import Message, ToolSession, opening_messages


class HarnessSession(ResourceSession):
    def __init__(self, session: ToolSession) -> None:
        self._session = session

    def initial_messages(self) -> list[Message]:
        return opening_messages(self._session.opening)

    def list_tools(self) -> list[Tool]:
        return [
            Tool(
                name=each["name"], description=each["description"], input_schema=each["parameters"]
            )
            for each in (tool["function"] for tool in self._session.tools)
        ]

    def call_tool(self, name: str, arguments: dict[str, Any]) -> ToolResult:
        # It carries no reward, which the harness would prefer to that of `verify`.
        text = self._session.call(name, arguments)
        return ToolResult(data=text, done=self._session.done, error=self._session.error)

    def verify(self, transcript: list[Message], final_state: Any | None = None) -> VerifyResult:
        grade = self._session.record()["grade"]
        return VerifyResult(grade["score"], self._session.done, artifacts={"grade": grade})

    def close(self) -> None:
        self._session.close()


class HarnessSessions(ResourceSessionFactory):  # type: ignore[type-arg,unused-ignore]
    """Takes the arguments of `ToolSession`."""

    def __init__(self, env: str, url: str | None = None, **options: Any) -> None:
        self._env, self._url, self._options = env, url, options

    def create(
        self, task: Any = None, seed: int | None = None, episode_id: str | None = None
    ) -> HarnessSession:
        """`task` is a task's id, or more reset options, such as a row of the Task API."""
        row = {"task_id": task} if isinstance(task, str) else task or {}
        given = {**row, "episode_id": episode_id} | ({} if seed is None else {"seed": seed})
        return HarnessSession(ToolSession(self._env, self._url, **self._options | given))

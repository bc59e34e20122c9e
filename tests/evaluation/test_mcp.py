"""`daywork mcp`, through the official client."""

import asyncio
import sys

import pytest
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

from daywork import make
from daywork.core.registry import get_spec
from support.episodes import actions_of, call_of, every_env, trace
from support.evaluation import daywork
from support.processes import BIN


@pytest.mark.slow
@every_env
def test_the_official_client_lists_the_tools_and_finishes_an_episode(env):
    model, task_id = get_spec(env).action_model, get_spec(env).default_tasks[0]
    actions = actions_of(env, task_id, seed=1)
    opening, *expected = trace(make(env), actions, task_id=task_id, seed=1, view="text")
    calls = [call_of(env, action) for action in actions]
    flags = ["mcp", "--env", env, "--task", task_id, "--seed", "1"]
    server = StdioServerParameters(command=str(BIN / "daywork"), args=flags)

    async def play():
        async with stdio_client(server, sys.__stderr__) as pipes, ClientSession(*pipes) as session:
            assert "read_task" in (await session.initialize()).instructions
            listed = (await session.list_tools()).tools
            assert [tool.name for tool in listed] == ["read_task", *model.verbs]
            for name, arguments, named in (
                ("reset", {}, calls[0][0]),
                (calls[0][0], {"x": 1}, "x"),
            ):
                refusal = await session.call_tool(name, arguments)
                assert refusal.isError and named in refusal.content[0].text
            for call, seen in zip(calls, expected, strict=True):
                assert (await session.call_tool("read_task")).content[0].text == opening["text"]
                result = await session.call_tool(*call)
                assert result.content[0].text == seen["text"]
                assert result.structuredContent["reward"] == seen["reward"]
            late = await session.call_tool(*calls[0])
            assert late.isError and late.structuredContent["grade"] == expected[-1]["grade"]
            assert result.structuredContent["done"]

    asyncio.run(play())


def test_an_unknown_task_is_refused_before_serving(capsys):
    assert daywork("mcp", "--env", "focus", "--task", "nope") == 2
    assert "task_1" in capsys.readouterr().err

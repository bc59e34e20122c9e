"""`daywork mcp`, through the official client."""

import asyncio
import json
import subprocess
import sys
from contextlib import contextmanager

import pytest
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

from daywork import make
from daywork.core.registry import get_spec
from daywork.evaluation.hosted import HostedRun
from support.episodes import actions_of, call_of, every_env, trace
from support.evaluation import daywork, records_of
from support.processes import BIN


@pytest.mark.slow
@every_env
def test_the_official_client_lists_the_tools_and_finishes_an_episode(env):
    model, task_id = get_spec(env).action_model, get_spec(env).default_tasks[0]
    actions = actions_of(env, task_id, seed=1)
    opening, *expected = trace(make(env), actions, task_id=task_id, seed=1, view="text")
    offered = get_spec(env).task(task_id).verbs or model.verbs
    calls = [call_of(env, action) for action in actions]
    flags = ["mcp", "--env", env, "--task", task_id, "--seed", "1"]
    server = StdioServerParameters(command=str(BIN / "daywork"), args=flags)

    async def play():
        async with stdio_client(server, sys.__stderr__) as pipes, ClientSession(*pipes) as session:
            assert "read_task" in (await session.initialize()).instructions
            listed = (await session.list_tools()).tools
            assert [tool.name for tool in listed] == ["read_task", *offered]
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


def test_a_skipped_seed_is_not_missing(tmp_path):
    run = HostedRun(tmp_path, "mine", "task_manager", "plan", "test", {"level": 2})
    with run.episode(5) as session:
        run.save(session)
    assert records_of(tmp_path)[0]["options"]["level"] == 2
    page = (tmp_path / "report.html").read_text()
    assert "incomplete" not in page.lower() and "--resume" not in page


@contextmanager
def hosted(run):
    """A server, and a function that calls its tools."""
    flags = ["mcp", "--env", "task_manager", "--task", "easy", "--agent", "mine", "--out", run]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([BIN / "daywork", *flags], **pipes) as server:

        def ask(method, **params):
            request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            print(json.dumps(request), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())["result"]

        host = {"name": "host", "version": "1"}
        ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=host)
        yield server, lambda name, **given: ask("tools/call", name=name, arguments=given)


@pytest.mark.slow
def test_a_run_keeps_every_episode_and_a_restart_is_no_second_try(tmp_path, capsys):
    with hosted(tmp_path) as (first, call), hosted(tmp_path) as (_, call_other):
        call("add", title="Before the restart")
        call_other("read_task")
        first.terminate()
    left = [(each["seed"], len(each["actions"]), each["model"]) for each in records_of(tmp_path)]
    assert left == [(0, 1, "mine"), (1, 0, "mine")]
    with hosted(tmp_path) as (_, call):
        assert "Before the restart" in call("read_task")["content"][0]["text"]
        call("add", title="B")
        assert call("list")["structuredContent"]["done"]
    assert [each["passed"] for each in records_of(tmp_path)] == [True, False]
    again = ("mcp", "--env", "task_manager", "--task", "easy", "--seed", 0, "--out", tmp_path)
    assert daywork(*again, "--agent", "mine") == daywork(*again, "--agent", "other") == 2
    said = capsys.readouterr().err
    assert "has been played" in said and "other settings" in said
    assert daywork("replay", tmp_path) == daywork("compare", tmp_path, tmp_path) == 0
    assert "mine" in (tmp_path / "report.html").read_text()

"""OpenEnv's other clients, its rubrics and its harness."""

import asyncio
import json
from inspect import signature

import pytest
import requests
from openenv import AutoEnv
from openenv.core import EnvClient
from openenv.core.harness import HarnessRunLimits, MCPHarnessAdapter, ModelStepResult
from openenv.core.llm_client import LLMResponse, ToolCall
from openenv.core.mcp_client import MCPToolClient
from openenv.core.rubrics import Rubric

import daywork
from daywork.frameworks.harness import HarnessSessions
from daywork_task_manager import TaskManagerEnvironment
from support.frameworks import LADDERS, LEVEL, eval_records, model_of, oracle_calls, scripts_of
from support.processes import Server

ADD = {"command": "add", "title": "A"}


@pytest.mark.parametrize("task", LADDERS)
def test_the_harness_gets_the_scores_of_eval(task, tmp_path, monkeypatch):
    with model_of(scripts_of(task, tmp_path)) as model:
        records = eval_records(task, model, tmp_path, monkeypatch)
    env, task_id = task.split("/")
    for record in records:
        moves = oracle_calls(task, record["seed"], tmp_path / "again")[: len(record["actions"])]
        replies = iter([[ToolCall("id", *move)] for move in moves])

        def model_step(messages, tools, sampling, replies=replies):
            return ModelStepResult(LLMResponse("", next(replies, [])))

        session = HarnessSessions(env, level=LEVEL, split="test").create(task_id, record["seed"])
        rollout = MCPHarnessAdapter().run_white_box(model_step, session, HarnessRunLimits(500))
        assert session.verify(rollout.messages).env_reward == record["score"]
        assert not any("reward" in entry.result.metadata for entry in rollout.tool_trace)


@pytest.mark.skipif(
    not MCPToolClient("http://127.0.0.1").use_production_mode,
    reason="on openenv-core its socket and its tool calls share no session",
)
@pytest.mark.parametrize("task", LADDERS)
def test_the_mcp_client_plays_the_episode_that_it_reset(task, url, tmp_path):
    env, task_id = task.split("/")
    options = {"task_id": task_id, "level": LEVEL, "split": "test", "seed": 0, "view": "text"}
    local, moves = daywork.ToolSession(env, **options), oracle_calls(task, 0, tmp_path)

    async def play():
        async with MCPToolClient(f"{url}/{env}") as client:
            assert (await client.reset(**options)).observation.text == local.opening
            assert len(await client.list_tools()) == len(local.tools)
            for name, arguments in moves:
                seen = (await client.call_tool(name, **arguments))["structuredContent"]
                assert seen["text"] == local.call(name, arguments)
        return seen

    assert asyncio.run(play())["grade"]["score"] == local.score > 0.9


def test_mcp_sessions_count_against_capacity_until_closed():
    with Server("--max-sessions", "1") as server:

        def rpc(method, **params):
            message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            return requests.post(f"{server.url}/mcp", json=message)

        opened = rpc("openenv/session/create").json()["result"]
        assert rpc("openenv/session/create").status_code == 503
        assert rpc("openenv/session/close", **opened).json()["result"]["closed"]
        assert rpc("tools/list", **opened).status_code == 404
        assert "result" in rpc("openenv/session/create").json()


def test_auto_env_connects_without_installing(url):
    client = AutoEnv.from_env("daywork", base_url=f"{url}/task_manager", skip_install=True)
    with client.sync() as env:
        env.reset(task_id="easy")
        assert env.step(ADD).observation["step_count"] == 1


@pytest.mark.skipif(
    signature(EnvClient.__init__).parameters["base_url"].default is not None,
    reason="on openenv-core a client cannot start a provider",
)
def test_a_provider_gives_the_address(url):
    events = []

    class Provider:
        def start(self):
            events.append("start")
            return url

        def wait_for_ready(self):
            pass

        def stop(self):
            events.append("stop")

    with daywork.Client(env="task_manager", provider=Provider()).sync() as env:
        env.reset(task_id="easy")
        assert env.step(ADD).observation.step_count == 1
    assert events == ["start", "stop"]


def test_a_rubric_sets_the_reward_and_leaves_the_score():
    class Counts(Rubric):
        def reset(self):
            self.letters = 0

        def forward(self, action, observation):
            self.letters += len(action.title)
            return self.letters

    plain, judged = TaskManagerEnvironment(), TaskManagerEnvironment(rubric=Counts())
    for _ in range(2):
        for env in (plain, judged):
            env.reset(task_id="easy", seed=0)
        seen = judged.step(ADD)
        assert (seen.reward, seen.reward_components) == (1, {"rubric": 1})
        assert seen.score == plain.step(ADD).score


def test_an_async_rubric_is_refused():
    class Waits(Rubric):
        async def forward(self, action, observation):
            return 1.0

    with pytest.raises(TypeError, match="async"):
        TaskManagerEnvironment(rubric=Waits())


def test_the_chat_route_plays_replies_as_a_tool_session_does(url):
    options = {"task_id": "easy", "seed": 0}
    local, replies = daywork.ToolSession("task_manager", **options), []

    def chat(**changes):
        body = {"options": options, "replies": replies} | changes
        return requests.post(f"{url}/task_manager/chat", json=body)

    assert chat().json()["messages"] == local.messages
    for text in [json.dumps(ADD), "no", "no", "no"]:
        replies.append({"role": "assistant", "content": text})
        local.reply(replies[-1])
        played = chat().json()
        assert (played["messages"], played["done"]) == (local.messages[-1:], local.done)
        assert played["grade"] == local.record()["grade"]
    assert "was over" in chat(replies=replies * 2).json()["detail"]
    assert "seed" in chat(options={}).json()["detail"]
    assert "function" in chat(replies=[{"tool_calls": [{"id": "a"}]}]).json()["detail"]

"""The routes behind the page, without a browser."""

import re
from statistics import fmean
from urllib.parse import urljoin, urlsplit

import pytest
import requests

import daywork
from daywork.agents.lookup import get_agent
from daywork.agents.play import play
from daywork.core.registry import get_spec
from daywork.server.demo_routes import MAX_ACTIONS
from support.episodes import actions_of, every_task


@pytest.mark.parametrize(
    ("path", "lands_at"),
    [
        ("/", "/web"),
        ("/web/", "/web"),
        ("/focus", "/web#env=focus"),
        ("/focus/", "/web#env=focus"),
        ("/focus/web", "/web#env=focus"),
        ("/focus/docs/", "/focus/docs"),
    ],
)
def test_redirects_are_relative(url, path, lands_at):
    target = requests.get(url + path, allow_redirects=False).headers["location"]
    assert urlsplit(target)[:2] == ("", "")
    assert urljoin(f"https://space/prefix{path}", target) == f"https://space/prefix{lands_at}"


@pytest.mark.parametrize("path", ["/web", "/docs", "/scheduling/docs"])
def test_pages_load_only_this_servers_files(url, path):
    reply = requests.get(url + path, allow_redirects=False)
    policy = reply.headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    assets = re.findall(r'(?:src|href)="([^"]+\.\w+)"', reply.text)
    assert len(assets) > 3
    for asset in assets:
        assert not asset.startswith(("/", "http"))
        assert requests.get(urljoin(url + path, asset)).ok


@every_task
def test_the_greedy_route_plays_as_the_agent_does_from_any_step(url, env, task_id):
    actions = actions_of(env, task_id)
    options = {"task_id": task_id, "seed": 1, "view": "text", "replay": actions[:2]}
    reply = requests.post(f"{url}/{env}/greedy", json=options).json()
    assert (reply["actions"], reply["done"]) == (actions[2:], True)


def test_a_long_greedy_episode_comes_in_pieces(url):
    options = {"task_id": "task_3", "seed": 1, "config": {"days": 365}}
    first = requests.post(f"{url}/focus/greedy", json=options).json()
    assert 0 < len(first["actions"]) <= MAX_ACTIONS and not first["done"]
    options["replay"] = first["actions"][:-1]
    second = requests.post(f"{url}/focus/greedy", json=options).json()
    assert second["actions"][0] == first["actions"][-1]


@pytest.mark.parametrize(
    ("body", "status", "named"),
    [
        ("{", 400, "JSON"),
        ("[]", 422, "object"),
        ('{"agent": "oracle"}', 422, "agent"),
        ('{"task_id": "nope"}', 422, "task_id"),
        ('{"config": {"days": 0}}', 422, "config.days"),
        ('{"replay": [1]}', 422, "replay.0"),
    ],
)
def test_the_greedy_route_names_what_is_wrong(url, body, status, named):
    reply = requests.post(f"{url}/focus/greedy", data=body)
    assert reply.status_code == status and named in reply.json()["detail"]


def test_scores_are_means_over_test_seeds(url):
    scores, spec = requests.get(f"{url}/focus/scores").json(), get_spec("focus")
    assert list(scores["tasks"]) == list(spec.tasks_by_id)
    for agent, mean in scores["tasks"]["task_1"].items():
        played = [
            play(daywork.make("focus"), get_agent(agent), spec, spec.tasks[0], seed, split="test")
            for seed in range(scores["seeds"])
        ]
        assert mean == pytest.approx(fmean(each["score"] for each in played), abs=1e-6)
    assert set(scores["tasks"]["task_1"]) == {"random", "greedy"}

"""What all the environments share: the landing page, links, undo, runs and recovery."""

import json

import pytest
import requests

import daywork
from audit.conftest import installed as installed
from daywork import cli
from daywork.core.limits import MAX_SEED
from daywork.core.registry import env_names, select_tasks
from support.episodes import actions_of, trace
from support.processes import Server, eventually
from web.visitor import (
    at_step,
    button,
    expect,
    has_grade,
    play,
    shown_score,
    texts_seen,
    visit,
    watch_to_the_end,
)

pytestmark = pytest.mark.browser


def plan_texts(actions, **options):
    options = {"task_id": "plan", "seed": 1, "view": "text", **options}
    return [seen["text"] for seen in trace(daywork.make("task_manager"), actions, **options)]


def test_the_landing_page_shows_every_task_and_a_snippet_that_runs(page, url, capsys):
    page.goto(url)
    expect(page.locator(".tasks li")).to_have_count(len(select_tasks()))
    for env, card in zip(env_names(), page.locator(".environment").all(), strict=True):
        scores = requests.get(f"{url}/{env}/scores").json()["tasks"].values()
        expect(card.locator(".baseline b").first).not_to_have_text("–")
        shown = map(float, card.locator(".baseline b").all_inner_texts())
        assert list(shown) == pytest.approx([each["greedy"] for each in scores], abs=0.01)
        assert (
            card.get_by_role("link", name="Swagger").evaluate("a => a.href") == f"{url}/{env}/docs"
        )
    exec(page.locator(".snippet pre").inner_text(), {})
    assert "emp001 takes shf001" in capsys.readouterr().out

    page.get_by_role("link", name="Watch greedy").first.click()
    button(page, "Pause").click()
    expect(page.locator(".log")).to_contain_text("greedy")


def test_undo_redo_and_a_reload_keep_to_the_servers_episode(page, url):
    first, second, *_, last = actions_of("task_manager", "plan")
    visit(page, url, "task_manager", "plan")
    play(page, "task_manager", [first, second])
    for name, step in (("Undo", 1), ("Undo", 0), ("Redo", 1)):
        button(page, name).click()
        at_step(page, step)
    play(page, "task_manager", [last], first=2)
    expect(button(page, "Redo")).to_be_disabled()
    page.reload()
    at_step(page, 2)
    assert texts_seen(page) == plan_texts([first, last])


def test_a_link_opens_the_same_problem_and_two_tabs_play_apart(new_context, url):
    context = new_context(permissions=["clipboard-read", "clipboard-write"])
    one = context.new_page()
    visit(one, url, "task_manager", "easy")
    one.get_by_role("combobox", name="Task").select_option("plan")
    expect(one.locator(".timeline li")).to_have_count(12)
    button(one, "Settings").click()
    one.get_by_role("textbox", name="Seed").fill(str(MAX_SEED - 2))
    one.get_by_role("textbox", name="Tasks").fill("7")
    one.get_by_role("combobox", name="Split").select_option("test")
    expect(one.locator(".timeline li")).to_have_count(7)
    button(one, "Share").click()
    button(one, "Copy link").click()
    expect(button(one, "Copied")).to_be_visible()
    link = one.evaluate("navigator.clipboard.readText()")
    two = context.new_page()
    two.goto(link)

    options = {"seed": MAX_SEED - 2, "split": "test", "config": {"tasks": 7}}
    tasks = daywork.make("task_manager").reset(task_id="plan", **options).tasks
    moves = [{"command": "complete", "title": task.title} for task in tasks]
    own_moves = {one: moves[:2], two: moves[-2:]}
    for step in (1, 2):
        for tab, own in own_moves.items():
            tab.bring_to_front()
            play(tab, "task_manager", [own[step - 1]], first=step)
    for tab, own in own_moves.items():
        tab.bring_to_front()
        assert texts_seen(tab) == plan_texts(own, **options)


def test_a_bad_seed_is_explained_and_loses_nothing(page, url):
    actions = actions_of("task_manager", "plan")[:2]
    visit(page, url, "task_manager", "plan")
    play(page, "task_manager", actions[:1])
    page.get_by_role("textbox", name="Seed").fill("-3")
    button(page, "Restart").click()
    expect(page.get_by_role("alert")).to_contain_text("seed")
    play(page, "task_manager", actions[1:], first=2)
    assert texts_seen(page) == plan_texts(actions)
    button(page, "New seed").click()
    at_step(page, 0)
    drawn = int(page.get_by_role("textbox", name="Seed").input_value())
    assert texts_seen(page) == plan_texts([], seed=drawn)


def test_a_run_is_stepped_through(page, url, tmp_path):
    flags = ["--env", "focus", "--task", "task_2", "--episodes", "2", "--out", str(tmp_path)]
    assert cli.main(["eval", "--agent", "greedy", *flags]) == 0
    path = tmp_path / "episodes.jsonl"
    records = [json.loads(line) for line in path.read_text().splitlines()]
    forged = records[0] | {"score": 0.999}
    path.write_text(f"{path.read_text()}not json\n{json.dumps(forged)}\n")
    visit(page, url, "scheduling", "task_easy")
    with page.expect_file_chooser() as chooser:
        button(page, "Open a run").click()
    chooser.value.set_files(path)
    run = page.get_by_role("region", name="Recorded run")
    expect(run).to_contain_text("Skipped 1 line with no episode: 3")
    for name, step in (("Next", 1), ("Next", 2), ("Back", 1)):
        button(page, name).click()
        at_step(page, step)

    for position, record in ((1, records[1]), (2, records[0])):
        run.get_by_label("Episode").select_option(str(position))
        at_step(page, 0)
        watch_to_the_end(page, "Play")
        assert shown_score(page) == pytest.approx(record["score"], abs=0.01)
        assert ("The record says 0.999" in run.inner_text()) == (position == 2)

    page.locator("#run-file").set_input_files(__file__)
    expect(page.get_by_role("alert")).to_contain_text("no episode found")


@pytest.fixture(scope="module")
def own_server(installed):
    """It also serves the toy environments, which have no view."""
    with Server(env=installed) as server:
        yield server


def test_play_goes_on_after_the_server_is_killed(page, own_server, complaints):
    actions = actions_of("task_manager", "plan", agent="oracle")
    visit(page, own_server.url, "task_manager", "plan")
    play(page, "task_manager", actions[:4])
    own_server.kill()
    banner = page.get_by_text("Connection lost")
    expect(banner).to_be_visible()
    own_server.start()
    expect(banner).to_be_hidden()
    play(page, "task_manager", actions[4:], first=5)
    has_grade(page, "Passed")
    assert texts_seen(page) == plan_texts(actions)
    page.get_by_role("link", name="Daywork").click()
    eventually(lambda: own_server.sessions() == 0)
    # The browser itself logs each attempt that found no server.
    complaints[:] = [each for each in complaints if not each.startswith("WebSocket connection")]


def test_a_step_whose_answer_is_lost_is_played_once(page, url):
    cut = []

    def relay(socket):
        server = socket.connect_to_server()

        def from_server(message):
            if '"step_count":2' in message and not cut:
                cut.append(message)
                socket.close()
            else:
                socket.send(message)

        server.on_message(from_server)

    page.route_web_socket("**/ws", relay)
    actions = actions_of("task_manager", "plan")[:3]
    visit(page, url, "task_manager", "plan")
    play(page, "task_manager", actions)
    assert cut and texts_seen(page) == plan_texts(actions)


def test_an_environment_without_a_view_gets_a_form(page, own_server):
    page.goto(f"{own_server.url}/web")
    expect(page.get_by_role("region", name="Bare").get_by_role("link", name="Play")).to_be_visible()
    expect(page.get_by_role("region", name="Bare")).not_to_contain_text("Watch greedy")
    visit(page, own_server.url, "parcels", "label", more='&options={"config":{"parcels":1}}')
    digit = page.get_by_role("textbox", name="Digit")
    page.get_by_role("combobox", name="Action type").select_option("write")
    digit.fill("12")
    button(page, "Step").click()
    expect(page.get_by_role("alert")).to_contain_text("action.digit")
    code = page.locator(".plain-state dd").first.inner_text()
    digit.fill(str(sum(map(int, code)) % 10))
    button(page, "Step").click()
    page.get_by_role("combobox", name="Action type").select_option("send")
    button(page, "Step").click()
    has_grade(page, "Passed")


def test_a_level_stays_in_the_link_and_sets_the_settings(page, url):
    visit(page, url, "task_manager", "easy")
    level = page.get_by_role("combobox", name="Level")
    expect(level).to_be_hidden()
    page.get_by_role("combobox", name="Task", exact=True).select_option("plan")
    level.select_option("2")
    page.wait_for_url("**/*level=2*")
    page.reload()
    expect(level).to_have_value("2")
    assert texts_seen(page) == plan_texts([], level=2)

    button(page, "Settings").click()
    [(_, task)] = select_tasks("task_manager", "plan")
    size = page.get_by_role("textbox", name="Tasks", exact=True)
    expect(size).to_have_attribute("placeholder", str(task.settings(2, None).tasks))
    button(page, "New seed").click()
    page.wait_for_url(lambda address: "seed=1&" not in address)
    assert "level=2" in page.url
    page.get_by_role("combobox", name="Task", exact=True).select_option("easy")
    expect(level).to_be_hidden()
    assert "level" not in page.url

"""A run of `daywork eval`, opened on the page."""

import json
from pathlib import Path

import pytest

from support.evaluation import EASY, SOLVES_EASY, daywork, records_of
from support.scripted_model import ScriptedModel, calls, says
from web.visitor import at_step, button, expect, visit

pytestmark = pytest.mark.browser

RELEASED = Path(__file__).parents[1] / "released/frozen/stored"


def open_run(page, url, path):
    visit(page, url, "task_manager", "easy")
    page.locator("#run-file").set_input_files(path)
    run = page.get_by_role("region", name="Recorded run")
    expect(run).to_be_visible()
    return run


def write_run(folder, records):
    path = folder / "edited.jsonl"
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return path


def with_words(reply, **fields):
    status, completion = json.loads(json.dumps(reply))
    completion["choices"][0]["message"].update(fields)
    return status, completion


def test_a_models_words_reach_the_page_from_eval(page, url, tmp_path, monkeypatch):
    first = with_words(
        calls(("add", {"title": "C"})),
        content="<b>One</b> first.",
        reasoning_content="Start small.",
    )
    last = with_words(SOLVES_EASY, reasoning_details=[{"text": "Now the rest."}])
    with ScriptedModel(says("Let me think."), first, calls(("fly", {})), last) as model:
        for name, value in model.env.items():
            monkeypatch.setenv(name, value)
        assert daywork("eval", "--agent", "llm", *EASY, "--episodes", 1, "--out", tmp_path) == 0
    open_run(page, url, tmp_path / "episodes.jsonl")
    words = page.get_by_role("region", name="The model's words")
    expect(words).to_contain_text("Press Next")
    button(page, "Next").click()
    expect(words.locator(".unusable")).to_contain_text("Let me think.")
    for text in ("could not be used", "Start small.", "<b>One</b> first."):
        expect(words).to_contain_text(text)
    button(page, "Next").click()
    expect(words.locator(".unusable")).to_contain_text("fly")
    button(page, "Next").click()
    at_step(page, 3)
    expect(words.locator(".reply")).to_have_count(1)
    expect(words).to_contain_text("Now the rest.")
    button(page, "Whole chat").click()
    expect(page.locator(".reply:visible")).to_have_count(4)
    [record] = records_of(tmp_path)
    expect(page.locator(".unusable:visible")).to_have_count(record["unusable_replies"])


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    played = []
    for task in ("task_manager/easy", "task_manager/plan"):
        folder = tmp_path_factory.mktemp("run")
        flags = ("--task", task, "--episodes", 3, "--out", folder)
        assert daywork("eval", "--agent", "random", *flags) == 0
        played += records_of(folder)
    return played


def test_a_run_is_filtered_and_sorted_and_stays_open(page, url, tmp_path, records):
    run = open_run(page, url, write_run(tmp_path, records))
    plans = [each for each in records if each["task_id"] == "plan"]
    plans.sort(key=lambda each: -each["score"])
    run.get_by_label("Show").select_option("task_manager/plan")
    run.get_by_label("Order").select_option("highest score first")
    episode = run.get_by_label("Episode")
    listed = episode.locator("option:not([hidden])")
    expect(listed).to_contain_text([f"plan · seed {each['seed']}" for each in plans])
    best = str(records.index(plans[0]))

    def shows_the_recording(step):
        at_step(page, step)
        expect(page.get_by_text("Played by random")).to_be_visible()
        expect(episode).to_have_value(best)
        expect(listed).to_have_count(3)

    expect(page.locator(".goal")).to_contain_text("costs the least")
    shows_the_recording(0)
    button(page, "Next").click()
    at_step(page, 1)
    page.reload()
    shows_the_recording(1)
    button(page, "Restart").click()
    expect(episode).to_have_value("")
    page.go_back()
    shows_the_recording(1)

    end = len(plans[0]["actions"])
    page.get_by_label("Go to step").fill(str(end))
    at_step(page, end)
    button(page, "Watch greedy").click()
    expect(page.get_by_text("Played by greedy")).to_be_visible()
    expect(episode).to_have_value("")
    button(page, "Back to the recording").click()
    shows_the_recording(end)
    button(page, "Close run").click()
    expect(run).to_be_hidden()


def test_a_changed_task_shows_what_was_stored(page, url, tmp_path, records):
    chat, script = (
        json.loads((RELEASED / name / "episodes.jsonl").read_text().splitlines()[0])
        for name in ("run-scripted-model", "run-greedy")
    )
    newer = records[0] | {"version": 99}
    run = open_run(page, url, write_run(tmp_path, [chat, script, newer, newer | {"env": "gone"}]))
    stored = page.locator(".stored")
    for text in ("Daywork 0.1.0 can replay it", "Stored score 1.00, passed", "Next I will list."):
        expect(stored).to_contain_text(text)
    run.get_by_label("Episode").select_option("1")
    expect(stored.locator(".sent")).to_have_count(len(script["actions"]))
    for index, remark in (("2", "has version"), ("3", "lacks the task")):
        run.get_by_label("Episode").select_option(index)
        expect(stored).to_contain_text(remark)
        expect(stored.locator(".seen")).to_have_text(newer["texts"])
        expect(stored.locator(".explanation li")).to_have_text(newer["grade"]["explanation"])

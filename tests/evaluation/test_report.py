"""The report and the comparison: what they say, and how they fit a phone."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daywork.evaluation.comparison import compare
from daywork.evaluation.pages.episode import episode
from daywork.evaluation.pages.findings import findings_of
from daywork.evaluation.pages.tasks import task_sections
from daywork.evaluation.runs import encode
from support.evaluation import daywork, figures, records_of
from support.processes import ROOT

MARKUP = '<img src=x onerror="alert(1)">'
STORED = ROOT / "tests/released/frozen/stored"


def record(seed=0, score=0.5, **changes):
    problem = {"env": "focus", "task_id": "task_1", "version": 1, "split": "test", "options": {}}
    play = {"format": 1, "agent": "llm", "rollout": 0, "actions": [], "rewards": [], "error": None}
    return problem | play | {"seed": seed, "score": score, "passed": score == 1} | changes


def write(folder, records):
    folder.mkdir(parents=True)
    (folder / "episodes.jsonl").write_bytes(b"".join(map(encode, records)))
    return folder


def sections(records):
    found = findings_of(records)
    return "".join(task_sections({task: {"model": found[task]} for task in found}, {}))


def test_mistakes_are_counted_by_kind_over_the_scored_episodes():
    page = sections(
        [
            record(0, grade={"mistakes": {"late_task": 3, "never made": 0}}, refusals=2),
            record(1, grade={"mistakes": {"late_task": 4}}, unusable_replies=5, gave_up="full"),
            record(2, None, refusals=9),
        ]
    )
    counts = {"late task": "7 (100%)", "refused actions": "2 (50%)"}
    counts |= {"unusable replies": "5 (50%)", "early endings": "1 (50%)"}
    for kind, count in counts.items():
        assert f'{kind}</td><td data-name="Count (episodes)">{count}<' in page
    assert "never made" not in page and "Ended early: full" in page


@given(st.lists(st.tuples(st.integers(0, 5), st.floats(0, 0.9)), min_size=1))
def test_the_worst_episodes_are_the_lowest_of_three_seeds(played):
    found = findings_of(record(seed, score) for seed, score in played)["focus/task_1"]
    lowest = {(min(s for other, s in played if other == seed), seed) for seed, _ in played}
    assert [(each["score"], each["seed"]) for each in found.worst] == sorted(lowest)[:3]


@pytest.mark.parametrize(
    "fields",
    [
        {"reasoning_content": "Hm"},
        {"reasoning": "Hm", "reasoning_details": [{"text": "Hm"}, {"data": "sealed"}]},
        {"reasoning_details": [{"summary": "Hm"}]},
        {"content": "<think>Hm</think>Done"},
        {"content": "Hm</think>Done"},
        {"content": "<think>Hm"},
    ],
)
def test_reasoning_is_shown_once_wherever_the_provider_put_it(fields):
    page = episode(record(messages=[{"role": "assistant", "content": None} | fields]), 9000)
    assert "<b>Reasoning</b><pre>Hm</pre>" in page and page.count("Hm") == 1
    assert "sealed" not in page and "think" not in page


def test_a_page_is_bounded_and_keeps_the_ends_of_a_chat():
    chat = [{"role": "assistant", "content": f"turn {n}. {'<x' * 7000}"} for n in range(12)]
    tasks = [f"task_{n}" for n in range(30)]
    page = sections(record(seed, task_id=t, messages=chat) for t in tasks for seed in range(4))
    assert len(page) < 4_100_000 and "characters left out" in page
    assert page.count("messages left out") == 90
    assert page.count("turn 0.") == page.count("turn 11.") == 90


def test_runs_of_the_first_release_show_what_they_stored():
    model = episode(records_of(STORED / "run-scripted-model")[0], 90_000)
    assert "Next I will add." in model and "Pay the rent" in model
    page = sections(each | {"passed": False} for each in records_of(STORED / "run-greedy"))
    assert "Step 1" in page and "store no grade" in page and "No mistake" not in page


def test_three_runs_are_compared_on_the_problems_they_all_scored(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runs = [
        write(tmp_path / name, [record(seed, score, model=model) for seed in range(seeds)])
        for name, model, score, seeds in (("x", "m", 0.2, 8), ("y", "m", 0.5, 7), ("z", "n", 1, 6))
    ]
    found = figures(capsys, "compare", *runs)
    assert [(r["name"], r["left_out"]) for r in found["runs"]] == [
        ("m (x)", 2),
        ("m (y)", 1),
        ("n", 0),
    ]
    gaps = [pair["headline"]["difference"]["mean"] for pair in found["pairs"]]
    assert gaps == pytest.approx([0.3, 0.8, 0.5])
    assert not (tmp_path / ".daywork").exists()
    assert daywork("compare", *runs) == 0
    (page,) = (tmp_path / ".daywork/comparisons").iterdir()
    assert "m (y) is better" in capsys.readouterr().out and "m (y) is better" in page.read_text()
    assert figures(capsys, "compare", *runs[:2])["a"] == compare(*runs[:2]).b == "m"
    assert len({run["name"] for run in figures(capsys, "compare", *runs, *runs)["runs"]}) == 6
    assert daywork("compare", *runs * 7) == 2


def test_a_comparison_replaces_only_a_comparison(tmp_path):
    run = write(tmp_path / "run", [record()])
    (run / "mine.html").write_text("mine")
    before = {file: file.read_bytes() for file in run.iterdir()}
    for name in ("episodes.jsonl", "run.json", "report.html", "mine.html", "."):
        assert daywork("compare", run, run, "--out", run / name) == 2
    assert {file: file.read_bytes() for file in run.iterdir()} == before
    for _ in range(2):
        assert daywork("compare", run, run, "--out", tmp_path / "new/page.html") == 0


@pytest.mark.browser
def test_a_model_s_text_stays_text_and_an_unfolded_page_fits_a_phone(tmp_path):
    from playwright.sync_api import sync_playwright

    call = {"function": {"name": MARKUP, "arguments": "x" * 500}}
    chat = [{"role": "assistant", "content": MARKUP, "reasoning": MARKUP, "tool_calls": [call]}]
    played = record(model=MARKUP, messages=chat, gave_up=MARKUP, prompt_tokens=9)
    run, out = write(tmp_path / "run", [played]), tmp_path / "page.html"
    assert daywork("compare", run, run, run, "--out", out) == 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 390, "height": 720})
        page.goto(out.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.locator("img").count() == 0
        assert page.locator(".thought pre").all_inner_texts() == [MARKUP] * 3
        assert page.locator("circle").count() == 3
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.browser
def test_the_report_draws_its_plots_fetches_nothing_and_fits_a_phone(tmp_path):
    from playwright.sync_api import sync_playwright

    command = ("eval", "--agent", "random", "--env", "focus", "--episodes", 3, "--rollouts", 2)
    assert daywork(*command, "--out", tmp_path) == 0
    address, events = (tmp_path / "report.html").as_uri(), []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 390, "height": 800})
        page.on("request", lambda request: events.append(request.url))
        page.on("console", lambda message: events.append(message.text))
        page.goto(address)
        # Each task's spread and pass^k.
        assert page.get_by_role("img").count() == 3 + 3
        assert page.locator("figure rect").first.bounding_box()["height"] > 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert events == [address]

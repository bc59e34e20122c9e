"""Each environment's own view, played by mouse, keyboard and touch."""

import json
from urllib.parse import quote

import pytest

import daywork
from support.episodes import actions_of, every_env, trace
from web.visitor import (
    at_step,
    button,
    expect,
    has_grade,
    keyed,
    play,
    shown_score,
    texts_seen,
    visit,
    watch_to_the_end,
)

pytestmark = pytest.mark.browser

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.mark.parametrize(
    ("env", "task"), [("scheduling", "task_medium"), ("task_manager", "brief"), ("focus", "task_1")]
)
def test_a_task_is_passed_through_the_page_alone(page, url, env, task):
    actions = actions_of(env, task, agent="oracle")
    visit(page, url, env, task)
    play(page, env, actions)
    has_grade(page, "Passed")
    as_a_model = trace(daywork.make(env), actions, task_id=task, seed=1, view="text")
    assert texts_seen(page) == [seen["text"] for seen in as_a_model]


def test_shifts_are_dragged_and_conflicts_are_marked_where_they_occur(page, url):
    seen = daywork.make("scheduling").reset(task_id="task_medium", seed=1)
    shift = seen.shifts[0]
    absent = next(each for each in seen.employees if not each.availability[shift.day])
    other = next(each for each in seen.employees if each.availability[shift.day])
    visit(page, url, "scheduling", "task_medium")

    keyed(page, shift.id).drag_to(keyed(page, absent.id))
    held = keyed(page, f"{absent.id} {shift.id}")
    expect(held).to_contain_text("unavailable")
    expect(page.get_by_role("region", name="Conflicts")).to_contain_text(f"{absent.name} is off")
    hours = page.get_by_role("row").filter(has=held).locator(".hours b")
    expect(hours).to_have_text(str(shift.duration_hours))
    expect(page.locator(".log")).to_contain_text("Breaks H2")

    held.drag_to(keyed(page, other.id))
    at_step(page, 2)
    keyed(page, other.id).click()
    keyed(page, absent.id).click()
    at_step(page, 3)
    held.drag_to(page.get_by_role("region", name="Open shifts"))
    expect(keyed(page, shift.id)).to_be_visible()


def test_a_roster_of_several_weeks_is_shown_a_week_at_a_time(page, url):
    config = {"days": 17, "shifts": 70}
    last = daywork.make("scheduling").reset(seed=1, config=config).shifts[-1]
    visit(page, url, "scheduling", "task_medium", more=f"&options={json.dumps({'config': config})}")
    page.get_by_label("Week").select_option("Week 3")
    expect(page.get_by_role("columnheader")).to_have_text(
        ["Staff", "Mon3", "Tue3", "Wed3", "Hours"]
    )
    play(
        page,
        "scheduling",
        [{"action_type": "assign", "shift_id": last.id, "employee_id": "emp001"}],
    )
    expect(keyed(page, f"emp001 {last.id}")).to_be_visible()


DATED = {
    "staff": [{"name": MARKUP, "preferred": ["morning", "night"]}, {"name": "Bo"}],
    "shifts": [{"date": "2027-03-03", "start": "22:30", "end": "06:00", "count": 2}],
}
TYPED = {
    "days": 3,
    "shift_types": [{"id": "Late", "minutes": 480}],
    "staff": [{"name": name, "max_minutes": 960} for name in (MARKUP, "Bo")],
    "cover": [[2, "Late", 2, 100, 1]],
}


@pytest.mark.parametrize(
    ("instance", "day", "shift"), [(DATED, "Wed 3 Mar", "22:30–06"), (TYPED, "Wed", "Late")]
)
def test_ones_own_roster_is_played_from_a_link(page, url, instance, day, shift):
    options = quote(json.dumps({"instance": instance}))
    page.goto(f"{url}/web#env=scheduling&options={options}")
    expect(page.get_by_role("columnheader").nth(3)).to_have_text(day)
    for step, name in enumerate((MARKUP, "Bo"), 1):
        page.locator(".open .chip").click()
        button(page, f"Give it to {name}").click()
        at_step(page, step)
    expect(page.locator(".grid .chip b")).to_have_text([shift, shift])
    expect(page.locator(".figures")).to_contain_text("100% covered")


def tab_to(page, locator):
    for _ in range(60):
        if locator.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {locator}")


def test_a_roster_is_passed_from_the_keyboard(page, url):
    visit(page, url, "scheduling", "task_easy")
    tab_to(page, page.locator(".open .chip").first)
    for key in ("Enter", "Escape", "Enter", "Enter"):
        page.keyboard.press(key)
    at_step(page, 1)
    tab_to(page, page.locator(".grid .chip"))
    page.keyboard.press("Enter")
    page.keyboard.press("Delete")
    at_step(page, 2)
    for person in range(5):
        expect(page.locator(".open .chip:focus")).to_be_visible()
        for key in ("Enter", *["ArrowDown"] * person, "Enter"):
            page.keyboard.press(key)
        at_step(page, 3 + person)
    has_grade(page, "Passed")


def test_a_list_and_a_study_day_are_played_from_the_keyboard(page, url):
    visit(page, url, "task_manager", "easy")
    tab_to(page, page.get_by_label("Title"))
    for title in ("One", "Two"):
        page.keyboard.type(f"{title}\n")
        expect(page.get_by_label("Title")).to_have_value("")
    tab_to(page, button(page, "List"))
    page.keyboard.press("Enter")
    has_grade(page, "Passed")

    visit(page, url, "focus", "task_1")
    tab_to(page, page.get_by_role("button", name="Block").first)
    page.keyboard.press("Space")
    at_step(page, 1)
    expect(button(page, "Focus")).to_be_focused()


def test_an_entry_is_edited_and_survives_a_refusal(page, url):
    visit(page, url, "task_manager", "hard")
    play(
        page,
        "task_manager",
        [{"command": "add", "title": "A"}, {"command": "add", "title": "B", "depends_on": ["A"]}],
    )
    expect(page.locator(".timeline .arrow")).to_have_count(1)
    keyed(page, "edit A").click()
    page.get_by_label("Deadline").fill("2026-04-09")
    button(page, "Delete").click()
    expect(page.get_by_role("alert")).to_contain_text("Refused")
    button(page, "Update").click()
    expect(keyed(page, "edit A")).to_contain_text("due 9 Apr")
    keyed(page, "edit B").click()
    button(page, "Delete").click()
    expect(page.locator(".timeline li")).to_have_count(1)


def test_the_feed_tells_what_became_of_each_message(page, url):
    visit(page, url, "focus", "task_1")
    expect(page.locator(".policy li")).to_contain_text(["a real danger"])
    rests = 0
    while not page.get_by_text("Expired.", exact=True).count():
        button(page, "Take a break").click()
        at_step(page, rests := rests + 1)
    watch_to_the_end(page)
    right = page.locator(".messages .tag.good").count()
    expect(page.locator(".messages .tag")).to_have_count(6)
    expect(page.get_by_role("region", name="Grade")).to_contain_text(f"messages right {right}/6")


def test_markup_in_a_title_or_a_link_stays_text(page, url):
    visit(page, url, "task_manager", "easy")
    play(page, "task_manager", [{"command": "add", "title": MARKUP}])
    expect(page.locator(".timeline .title")).to_have_text(MARKUP)
    expect(page.locator(".log")).to_contain_text(MARKUP)
    assert MARKUP in texts_seen(page)[1]
    assert page.locator("main img").count() == 0
    page.goto(f"{url}/web#env={quote(MARKUP)}")
    expect(page.get_by_role("alert")).to_contain_text(MARKUP)


@every_env
def test_a_view_fits_a_phone_and_follows_the_colour_scheme(new_context, url, env):
    task = {"scheduling": "task_hard", "task_manager": "brief_live", "focus": "task_2"}[env]
    page = new_context(viewport={"width": 360, "height": 740}, has_touch=True).new_page()
    visit(page, url, env, task)
    watch_to_the_end(page)
    button(page, "Undo").tap()
    actions = actions_of(env, task)
    at_step(page, len(actions) - 1)
    expected = daywork.make(env).reset(task_id=task, seed=1, replay=actions[:-1]).score
    assert shown_score(page) == pytest.approx(expected, abs=0.01)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    brightness = "+getComputedStyle(document.body).backgroundColor.match(/\\d+/)"
    assert page.evaluate(brightness) > 200
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(brightness) < 50


def test_a_rota_is_drafted_from_its_prices_and_written(page, url):
    *rows, last = actions_of("scheduling", "task_rota", agent="oracle")
    visit(page, url, "scheduling", "task_rota")
    for batch in (rows, [last]):
        for row in batch:
            for day, kind in enumerate(row["pattern"]):
                if kind != ".":
                    keyed(page, f"{row['employee_id']} {day} {kind}").dispatch_event("click")
        keyed(page, "write").click()
        at_step(page, len(rows) + (batch is not rows))
    has_grade(page, "Passed")
    expect(page.locator(".rota :is(.short, .crowded)")).to_have_count(0)

"""What each view tells: mistakes, news, what is in force, and the terms of one's own problem."""

import json
import re
from urllib.parse import quote

import pytest

import daywork
from support.episodes import actions_of
from web.visitor import at_step, button, expect, keyed, play, visit

pytestmark = pytest.mark.browser

PHONE = {"width": 390, "height": 720}
MISTAKEN = re.compile("mistaken")


def open_own(page, url, env, instance):
    page.goto(f"{url}/web#env={env}&options={quote(json.dumps({'instance': instance}))}")
    at_step(page, 0)


def after(env, task, actions=(), **options):
    return daywork.make(env).reset(task_id=task, seed=1, replay=list(actions), **options)


def row_of(page, title):
    return page.locator(".timeline li").filter(has=page.get_by_text(title, exact=True))


def test_a_roster_marks_disruptions_changes_and_at_the_end_mistakes(page, url):
    repair = actions_of("scheduling", "task_disrupted", agent="oracle")[0]
    giver, taker, shift = (repair[k] for k in ("employee_id", "target_employee_id", "shift_id"))
    start = after("scheduling", "task_disrupted")
    name = next(each.name for each in start.employees if each.id == giver)
    visit(page, url, "scheduling", "task_disrupted")
    expect(page.locator(".disruption")).to_contain_text("Disruption 1")
    keyed(page, f"{giver} {shift}").click()
    keyed(page, f"slot {taker}").click()
    expect(keyed(page, f"{taker} {shift}")).to_contain_text(f"was {name}")

    submits = [{"action_type": "submit"}] * (start.disruptions_left + 1)
    keyed(page, "submit").click()
    at_step(page, 2)
    extra = after("scheduling", "task_disrupted", [repair, submits[0]]).shifts[-1].id
    expect(page.locator(".chip:has(.struck)")).to_have_attribute("data-key", extra)
    for step in range(3, len(submits) + 2):
        keyed(page, "submit").click()
        at_step(page, step)
    grade = after("scheduling", "task_disrupted", [repair, *submits]).grade
    keys = page.locator(".board .mistaken").evaluate_all("all => all.map(e => e.dataset.key)")
    assert {key.split()[-1] for key in keys} == set(grade.marks)
    keyed(page, extra).click()
    expect(page.locator(".hand")).to_contain_text(grade.explanation[grade.marks[extra][0]])


def test_a_rota_marks_each_line_and_each_day_short_of_cover(page, url):
    grade = after("scheduling", "task_rota", [{"action_type": "submit"}], level=1).grade
    visit(page, url, "scheduling", "task_rota", more="&level=1")
    keyed(page, "submit").click()
    expect(page.locator(".rota .mistaken")).to_have_count(len(grade.marks))


def test_on_a_phone_a_pick_moves_nothing_and_days_and_remove_stay_in_sight(new_context, url):
    page = new_context(viewport=PHONE).new_page()
    visit(page, url, "scheduling", "task_disrupted", more="&level=10")
    expect(page.locator(".note")).to_contain_text("par")
    page.locator(".desk").evaluate("desk => desk.scrollIntoView()")
    chip = page.locator(".grid .chip").last
    chip.scroll_into_view_if_needed()
    chip.hover()
    before = chip.bounding_box()
    chip.click()
    expect(button(page, "Remove")).to_be_in_viewport(ratio=1)
    assert chip.bounding_box() == before
    days, score = page.locator(".grid thead").bounding_box(), page.locator(".standing")
    assert score.bounding_box()["height"] <= days["y"] < PHONE["height"]


def test_a_dated_roster_shows_its_terms_and_hours_by_its_own_weeks(page, url):
    day = {"start": "09:00", "end": "17:00"}
    early = {"name": "Early", "count": 2, "break_minutes": 30, "pinned": ["Bo"]}
    roster = {
        "rules": {"week_starts": "Sun"},
        "staff": [{"name": "Al"}, {"name": "Bo", "max_hours": 10}],
        "shifts": [
            {"date": "2027-03-03", **day, **early},
            {"date": "2027-03-04", **day},
            {"date": "2027-03-07", **day},
        ],
    }
    open_own(page, url, "scheduling", roster)
    for term in ("09–17 7.5h", "Early", "1 of 2 people", "30 min break", "pinned"):
        expect(keyed(page, "emp002 shf001")).to_contain_text(term)
    assign = {"action_type": "assign", "employee_id": "emp002", "shift_id": "shf002"}
    play(page, "scheduling", [assign])
    expect(page.locator(".hours.bad")).to_contain_text("15.5 / 10")
    page.get_by_label("Week", exact=True).select_option("Week 2")
    expect(page.get_by_role("columnheader")).to_have_text(["Staff", "Sun 7 Mar", "Hours"])
    expect(page.locator(".hours").last).to_have_text("0 / 1015.5 in all")


def test_a_plan_names_what_blocks_a_task_and_shows_the_cost_scored(new_context, url):
    page = new_context(viewport=PHONE).new_page()
    blocked = max(after("task_manager", "plan").tasks, key=lambda task: len(task.depends_on))
    visit(page, url, "task_manager", "plan")
    expect(row_of(page, blocked.title)).to_contain_text(
        f"Blocked by {', '.join(blocked.depends_on)}"
    )
    assert page.locator(".label > *").evaluate_all(
        "all => all.every(line => line.scrollWidth <= line.clientWidth)"
    )
    actions = [{"command": "complete", "title": blocked.title}, {"command": "submit"}]
    play(page, "task_manager", actions[:1])
    button(page, "Submit and end").click()
    cost = after("task_manager", "plan", actions).grade.breakdown["cost"]
    expect(page.locator(".cost b").first).to_have_text(f"{cost:g}")
    expect(row_of(page, blocked.title)).to_contain_text("was done before its prerequisite")


def test_a_brief_marks_news_wasted_work_and_tasks_never_entered(page, url):
    visit(page, url, "task_manager", "brief_live")
    submit, title = button(page, "Submit and end"), page.get_by_label("Title")
    assert submit.bounding_box()["y"] < title.bounding_box()["y"]
    title.fill("Nap")
    page.get_by_label("Deadline").fill("0026-04-09")
    button(page, "Add").click()
    expect(page.locator(".editor input:invalid")).to_be_focused()

    opening, actions = after("task_manager", "brief_live").inbox, []
    while (seen := after("task_manager", "brief_live", actions)).inbox == opening:
        nap = [{"command": each, "title": f"Nap {len(actions)}"} for each in ("add", "complete")]
        play(page, "task_manager", nap, first=len(actions) + 1)
        actions += nap
    expect(page.locator(".inbox .new")).to_have_count(len(seen.inbox) - len(opening))
    expect(row_of(page, "Nap 0").locator(".tag.bad")).to_have_text("wasted")
    submit.click()
    expect(row_of(page, "Nap 0")).to_have_class(MISTAKEN)
    expect(page.locator(".list")).to_contain_text("was yours to do, but was not on the list")


def test_ones_own_list_is_drawn_on_its_working_days(page, url):
    tasks = [
        {"title": "Call", "duration_days": 0.25},
        {"title": "Write", "duration_days": 1.75, "deadline": "2027-03-05"},
        {"title": "Build", "duration_days": 2},
        {"title": "Ship", "duration_days": 1, "earliest_start": "2027-03-06"},
    ]
    week = ["Mon", "Tue", "Wed", "Thu", "Fri"]
    thursday = {"today": "2027-03-04", "due_at": "end", "working_days": week, "tasks": tasks}
    open_own(page, url, "task_manager", thursday)
    play(page, "task_manager", [{"command": "complete", "title": "Call"}])
    expect(page.locator(".list")).to_contain_text("2 of 8 h gone")

    def days(title, mark):
        read = "(e, name) => +getComputedStyle(e).getPropertyValue(name)"
        drawn = row_of(page, title).locator(mark)
        day = drawn.evaluate(read, "--week") / 7
        return [round(drawn.evaluate(read, end) / day, 3) for end in ("--from", "--to")]

    assert days("Call", ".worked") == [0, 0.25]
    assert days("Write", ".next") == [0.25, 2]
    assert days("Write", ".due") == [2, 2]
    assert days("Build", ".next") == [0.25, 4.25]
    assert days("Ship", ".next") == [4, 5]


def test_a_study_day_shows_the_order_in_force_and_why_a_decision_was_wrong(page, url):
    order = [task.task for task in after("focus", "task_3").day_context.pending_deadlines]
    drafted = [order[-1], *order[:-1]]
    visit(page, url, "focus", "task_3")
    button(page, f"Put {order[-1]} first").click()
    expect(page.locator(".draft")).to_contain_text(", ".join(drafted))
    expect(page.locator(".deadlines li b")).to_have_text(order)
    button(page, "Plan this order").click()
    expect(page.locator(".deadlines li b")).to_have_text(drafted)

    actions = [{"action_type": "plan_day", "day_plan": drafted}]
    while not (seen := after("focus", "task_3", actions, config={"hints": True})).pending_event:
        actions.append({"action_type": "focus", "minutes": 10})
    (wrong,) = {"defer_event", "respond_to_event"} - {seen.pending_event.correct_action}
    actions.append({"action_type": wrong})
    play(page, "focus", actions[1:], first=2)
    expect(page.locator(".messages")).to_contain_text("The reason is shown at the end.")
    button(page, "Give up").click()
    grade = after("focus", "task_3", [*actions, {"action_type": "quit_session"}]).grade
    (position,) = grade.marks[seen.pending_event.description]
    reason = grade.explanation[position].rpartition(", but ")[2]
    expect(page.locator(".messages .mistaken")).to_contain_text(reason)


def test_a_moved_deadline_is_marked(page, url):
    actions = []
    while "Deadline moved" not in (seen := after("focus", "task_3", actions)).message:
        assert not seen.done
        waiting = {"action_type": "defer_event"} if seen.pending_event else None
        actions.append(waiting or {"action_type": "take_break", "minutes": 10})
    visit(page, url, "focus", "task_3")
    play(page, "focus", actions)
    moved = page.locator(".deadlines li", has_text="moved from").locator("b").inner_text()
    assert f"Deadline moved: {moved}" in seen.message

"""What the page says of a problem and its result is true, and in sight."""

import pytest

import daywork
from daywork.core.explanation import shown
from daywork.core.game import NEWS
from web.visitor import at_step, button, expect, visit

pytestmark = pytest.mark.browser


def test_news_is_in_sight_on_a_phone_and_the_result_is_explained(new_context, url):
    page = new_context(viewport={"width": 390, "height": 720}).new_page()
    env = daywork.make("scheduling")
    seen = env.reset(task_id="task_disrupted", seed=1)
    visit(page, url, "scheduling", "task_disrupted")
    told = []
    while not seen.done:
        seen = env.step({"action_type": "submit"})
        page.locator('.board [data-key="submit"]').click()
        at_step(page, seen.step_count)
        lines = [line.strip() for line in seen.message.split(NEWS)[1:]]
        news = page.get_by_role("region", name="News")
        expect(news.get_by_role("listitem")).to_have_text(lines)
        if lines:
            expect(news).to_be_in_viewport(ratio=1)
        told += lines
    assert told
    expect(page.locator(".explanation li")).to_have_text(seen.grade.explanation)


def test_a_score_is_rounded_down_as_the_explanation_rounds_it(page, url):
    scores = [0.8475, 0.849999, 0.85, 0.29, 0.57, 0.999, 1.0, 0.0]
    visit(page, url, "task_manager", "easy")
    on_page = page.evaluate(
        "async scores => scores.map((await import('/web/shell/format.js')).fixed)", scores
    )
    assert on_page == [shown(score, 2) for score in scores]
    assert on_page[0] == "0.84"


def test_settings_give_ranges_and_the_headline_follows_them(page, url):
    visit(page, url, "scheduling", "task_medium")
    headline = page.locator(".goal > p")
    expect(headline).to_contain_text("8 staff")
    button(page, "Settings").click()
    expect(page.locator(".settings")).to_contain_text("A whole number from 1 to 500")
    staff = page.get_by_role("textbox", name="Employees")
    for wrong in ("9999", "many"):
        staff.fill(wrong)
        button(page, "Apply").click()
        expect(page.get_by_role("alert")).to_contain_text(
            "Employees must be a whole number from 1 to 500."
        )
        button(page, "Dismiss").click()
    staff.fill("10")
    button(page, "Apply").click()
    expect(headline).to_have_text("task_medium, with employees 10.")

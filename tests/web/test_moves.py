"""No move is lost, and none is made twice."""

import pytest

from support.episodes import actions_of
from web.visitor import at_step, button, expect, play, visit, watch_to_the_end

pytestmark = pytest.mark.browser


def test_watching_greedy_keeps_your_finished_play(page, url):
    visit(page, url, "task_manager", "plan")
    play(page, "task_manager", actions_of("task_manager", "plan")[:1])
    page.locator('.board [data-key="submit"]').click()
    at_step(page, 2)
    yours = page.locator(".log").inner_text()
    button(page, "Watch greedy").click()
    expect(page.get_by_text("Played by greedy")).to_be_visible()
    button(page, "Back to your play").click()
    expect(page.locator(".log")).to_have_text(yours, use_inner_text=True)


def test_moves_outlive_reloads_that_find_no_server(page, url):
    visit(page, url, "task_manager", "plan")
    watch_to_the_end(page)
    played = page.locator(".log").inner_text()
    page.route("**/*", lambda route: route.abort("connectionrefused"))
    for _ in range(2):
        with page.expect_event("load"), pytest.raises(Exception, match="CONNECTION_REFUSED"):
            page.reload()
    page.unroute("**/*")
    page.reload()
    expect(page.locator(".log")).to_have_text(played, use_inner_text=True)


@pytest.mark.parametrize(
    ("env", "task", "name"),
    [
        ("task_manager", "plan", "Complete "),
        ("focus", "task_1", "Focus"),
        ("scheduling", "task_disrupted", "Next disruption"),
    ],
)
def test_a_double_click_makes_one_move(page, url, env, task, name):
    visit(page, url, env, task)
    target = page.locator(".board").get_by_role("button", name=name).and_(page.locator(":enabled"))
    target.first.click()
    at_step(page, 1)
    # The second click comes after the answer, on whatever move is there by then.
    page.locator(".board").get_by_role("button", name=name).or_(
        button(page, "Submit roster")
    ).first.dispatch_event("click", {"detail": 2})
    # Commands run in order, so a second move would have come before this.
    button(page, "Undo").click()
    at_step(page, 0)
    expect(page.get_by_label("Go to step")).to_have_attribute("max", "1")


def test_a_hung_server_is_said_to_be_awaited_and_no_clicks_pile_up(page, url):
    held, is_hung = [], False

    def relay(socket):
        server = socket.connect_to_server()
        socket.on_message(lambda m: held.append((server, m)) if is_hung else server.send(m))

    page.route_web_socket("**/ws", relay)
    visit(page, url, "focus", "task_1")
    is_hung = True
    for _ in range(3):
        button(page, "Focus").click()
    waiting = page.get_by_text("Waiting for the server")
    expect(waiting).to_be_visible()
    for name in ("Focus", "Watch greedy", "New seed"):
        button(page, name).click()
    is_hung = False
    for server, message in held:
        server.send(message)
    at_step(page, 1)
    expect(waiting).to_be_hidden()
    button(page, "Undo").click()
    at_step(page, 0)
    expect(page.get_by_label("Go to step")).to_have_attribute("max", "1")
    expect(page.get_by_role("textbox", name="Seed")).to_have_value("1")

"""What a visitor does and sees on the page of an environment."""

import re


def expect(locator):
    from playwright import sync_api

    return sync_api.expect(locator)


def visit(page, url, env, task, seed=1, more=""):
    page.goto(f"{url}/web#env={env}&task={task}&seed={seed}{more}")
    at_step(page, 0)


def at_step(page, number):
    expect(page.locator(".score .step dd")).to_have_text(re.compile(f"^{number} /"))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def keyed(page, key):
    return page.locator(f'[data-key="{key}"]')


def has_grade(page, verdict):
    expect(page.get_by_role("region", name="Grade").get_by_role("heading")).to_contain_text(verdict)


def watch_to_the_end(page, start="Watch greedy"):
    # Both clicks at once, or a short episode could end between them.
    button(page, start).evaluate(
        "start => { start.click(); document.querySelector('[data-key=forward]').click(); }"
    )
    expect(page.get_by_role("region", name="Grade")).to_be_visible()


def shown_score(page):
    return float(page.locator(".score .now dd").inner_text())


def texts_seen(page):
    button(page, "What the model sees").click()
    texts = page.locator(".transcript .seen").all_text_contents()
    button(page, "Board").click()
    return texts


def play(page, env, actions, first=1):
    for number, action in enumerate(actions, first):
        _HANDS[env](page, action)
        at_step(page, number)


def _roster_move(page, action):
    assert action["action_type"] == "assign"
    keyed(page, action["shift_id"]).click()
    keyed(page, f"slot {action['employee_id']}").click()


def _list_command(page, action):
    if action["command"] == "complete":
        button(page, f"Complete {action['title']}").click()
        return
    assert action["command"] == "add"
    page.get_by_label("Title").fill(action["title"])
    page.get_by_label("Priority").select_option(action.get("priority", "Normal"))
    page.get_by_label("Deadline").fill(action.get("deadline", "").replace("none", ""))
    for title in action.get("depends_on", ()):
        page.get_by_role("checkbox", name=title, exact=True).check()
    button(page, "Add").click()


_STUDY_BUTTONS = {
    "focus": "Focus",
    "take_break": "Take a break",
    "adjust_energy": "Snack",
    "defer_event": "Defer",
    "respond_to_event": "Respond",
    "plan_day": "Plan this order",
    "block_app": "Block {app_name}",
}


def _study_action(page, action):
    page.get_by_label("Reasoning").fill(action.get("reasoning", ""))
    page.get_by_role("combobox", name="Minutes").select_option(str(action.get("minutes", 1)))
    for task in reversed(action.get("day_plan", ())):
        if (raise_it := button(page, f"Put {task} first")).is_enabled():
            raise_it.click()
    button(page, _STUDY_BUTTONS[action["action_type"]].format(**action)).click()


_HANDS = {"scheduling": _roster_move, "task_manager": _list_command, "focus": _study_action}

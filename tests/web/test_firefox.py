"""One episode of each environment in Firefox: a move by mouse, and the rest by `greedy`."""

import shutil

import pytest
import requests

import daywork
from support.processes import eventually
from web import firefox

pytestmark = pytest.mark.browser

FIRST_TASK = daywork.make("task_manager").reset(task_id="plan", seed=1).tasks[0].title
FIRST_MOVES = {
    "scheduling/task_easy": (
        ["shf001", "slot emp001"],
        {"action_type": "assign", "employee_id": "emp001", "shift_id": "shf001"},
    ),
    "task_manager/plan": ([f"do {FIRST_TASK}"], {"command": "complete", "title": FIRST_TASK}),
    "focus/task_1": (["snack"], {"action_type": "adjust_energy"}),
}


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("firefox is not on PATH")
    with firefox.running(program, tmp_path_factory.mktemp("profile")) as tab:
        yield tab


@pytest.mark.parametrize("problem", FIRST_MOVES)
def test_an_episode_is_played_to_its_grade_and_outlives_a_reload(tab, url, problem):
    (env, task), (keys, move) = problem.split("/"), FIRST_MOVES[problem]
    options = {"task_id": task, "seed": 1}
    rest = requests.post(f"{url}/{env}/greedy", json=options | {"replay": [move]}).json()["actions"]
    grade = daywork.make(env).reset(**options, replay=[move, *rest]).grade

    tab.open(f"{url}/web#env={env}&task={task}&seed=1")
    for key in keys:
        tab.click(f'[data-key="{key}"]')
    eventually(lambda: tab.texts(".log .said"))
    tab.click('[data-key="run"]')
    tab.click('[data-key="forward"]')
    eventually(lambda: tab.texts(".explanation li") == grade.explanation, seconds=60)
    tab.reload()
    eventually(lambda: tab.texts(".explanation li") == grade.explanation, seconds=60)
    assert len(tab.texts(".log .said")) == 1 + len(rest)
    assert tab.errors == []

from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

import daywork
from support.episodes import actions_of

SOON = "2026-04-15"
PAST = "2026-03-31"


def add(title, priority=None, deadline=None, after=None):
    return {
        "command": "add",
        "title": title,
        "priority": priority,
        "deadline": deadline,
        "depends_on": after,
    }


def on(command, title, **fields):
    return {"command": command, "title": title, **fields}


def play(task_id, actions, **options):
    env = daywork.make("task_manager")
    env.reset(task_id=task_id, seed=0, reward="dense", **options)
    return [env.step(action) for action in actions]


def test_easy_ends_at_the_list():
    seen = play("easy", [add("A"), add("B", "Low"), {"command": "list"}])
    assert [(o.score, o.done) for o in seen] == [(0.15, False), (0.3, False), (1.0, True)]
    assert seen[-1].reward_components == {"list": 0.2, "outcome": 0.5}


MEDIUM = [
    add("A", "High", SOON),
    add("B", "High", "2026-04-16"),
    add("C", "Normal", "2026-04-22"),
    add("D", "Low"),
    on("complete", "A"),
    on("complete", "B"),
]
HARD = [
    add("A", "High", SOON),
    add("B", None, "2026-04-16"),
    add("C", "High", "2026-04-18", ["A"]),
    add("D", None, "2026-04-20", ["B", "C"]),
    add("E", "Low", "2026-04-22", ["D"]),
    *(on("complete", title) for title in "ABCDE"),
]


@pytest.mark.parametrize(
    ("task_id", "actions", "total"), [("medium", MEDIUM, 1.8), ("hard", HARD, 2.9)]
)
def test_the_goal_is_met_at_the_last_action_only(task_id, actions, total):
    *before, last = seen = play(task_id, actions)
    assert all(o.score <= 0.9 and not o.done for o in before)
    assert (last.score, last.done, last.grade.passed) == (1.0, True, True)
    assert sum(o.reward for o in seen) == pytest.approx(total)


def test_a_high_task_with_no_deadline_is_not_on_time():
    last = play("medium", [add("A", "High"), *MEDIUM[1:]])[-1]
    assert not last.done


def test_hard_needs_a_dependency():
    assert not play("hard", [{**action, "depends_on": None} for action in HARD])[-1].done


def test_late_and_early_completions_are_carried_out_and_penalised():
    *_, before, last = play("hard", [*HARD[:4], add("E", None, PAST, ["A"]), on("complete", " e ")])
    assert last.success and last.reward == -0.55 and 0 < last.score < before.score
    assert last.tasks[-1].deadline_missed and last.tasks[-1].dependency_violation
    assert len(last.violations) == 2
    assert last.metadata == {
        "difficulty": "hard",
        "step": 6,
        "tasks_added": 5,
        "tasks_completed": 1,
        "deadline_misses": 1,
        "dependency_violations": 1,
    }


@given(st.dates(date(1900, 1, 2), date(2999, 1, 1)), st.integers(-1, 1))
def test_the_due_day_itself_is_on_time(today, offset):
    actions = [add("A", "High", str(today + timedelta(offset))), on("complete", "A")]
    last = play("medium", actions, config={"today": str(today)})[-1]
    assert last.tasks[0].deadline_missed == (offset < 0)


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (add("  "), "blank"),
        (add(" a"), "already on the list"),
        (add("X", deadline="Friday"), "YYYY-MM-DD"),
        (add("X", after=["Y"]), "unknown prerequisite"),
        (on("complete", "X"), "unknown task"),
        (on("update", "A", priority="Low", deadline=SOON, depends_on=["B"]), "cycle"),
        (on("update", "B", depends_on=[], deadline="2026-02-30"), "YYYY-MM-DD"),
        (on("delete", "A"), "prerequisite of"),
        *((on(command, "C"), "already completed") for command in ("update", "delete", "complete")),
    ],
)
def test_a_refusal_changes_nothing(action, reason):
    *_, before, after = play(
        "hard", [add("A"), add("B", after=["a"]), add("C"), on("complete", "C"), action]
    )
    assert reason in after.error and not after.success and after.reward == -0.05
    assert (after.tasks, after.score) == (before.tasks, before.score)


def test_update_sets_only_the_fields_given():
    task = play(
        "hard", [add("A"), add("B", "High", SOON, ["A"]), on("update", "b", deadline="None")]
    )[-1].tasks[1]
    assert (task.priority, task.deadline, task.depends_on) == ("High", "none", ["A"])


def test_tasks_past_the_cap_earn_nothing():
    seen = play("medium", [*MEDIUM[:4], add("E", "High", SOON), on("complete", "E")])
    assert [o.reward for o in seen[-2:]] == [0, 0]


edits = st.builds(
    on,
    st.sampled_from(["add", "update", "delete"]),
    st.sampled_from("ABCDEFG"),
    priority=st.sampled_from([None, "Low", "Normal", "High"]),
)


@given(st.sampled_from(["easy", "medium", "hard"]), st.lists(edits, max_size=10))
def test_edits_that_leave_an_empty_list_earn_nothing(task_id, actions):
    seen = play(task_id, [*actions, *(on("delete", title) for title in "ABCDEFG")])
    assert sum(o.reward for o in seen if o.success) == pytest.approx(0)
    assert seen[-1].score == 0


def test_submitting_short_of_the_goal_pays_no_outcome():
    last = play("easy", [add("A"), {"command": "submit"}])[-1]
    assert (last.done, last.reward, last.score, last.grade.passed) == (True, 0, 0.15, False)


@pytest.mark.parametrize("task_id", ["easy", "medium", "hard"])
@pytest.mark.parametrize("agent", ["random", "greedy"])
def test_submitting_at_once_earns_less_than_a_try(task_id, agent):
    tried = play(task_id, actions_of("task_manager", task_id, 0, agent))
    assert play(task_id, [{"command": "submit"}])[0].reward == 0 < sum(o.reward for o in tried)

import pytest

from daywork.core.errors import ProtocolError
from daywork_focus.models import FocusAction
from daywork_focus.players.cheats import LIKELY_WORDS
from daywork_focus.players.oracle import best_action
from daywork_focus.world.scenario import APPS

OTHER = {"defer_event": "respond_to_event", "respond_to_event": "defer_event"}


def work(episode, minutes):
    for _ in range(minutes):
        episode.do("focus")


def test_the_documented_example_is_accepted(student):
    example = FocusAction.model_json_schema()["examples"][0]
    assert all(student(seed=seed).step(example)["reward"] > 0 for seed in range(5))


def test_focus_pays_by_the_load_that_was_seen(student):
    episode = student("task_2")
    work(episode, 12)
    load = episode.observation()["cognitive_load"]
    assert episode.do("focus")["reward_components"]["focus"] == pytest.approx(0.05 * (1 - load))


def test_a_long_focus_equals_its_single_minutes_and_stops_at_a_message(student):
    long, short = student(seed=3), student(seed=3)
    while not long.world.event:
        long.do("focus", minutes=10)
    work(short, long.world.minute)
    assert long.world.minute == long.world.event.arrives
    assert long.step_count < short.step_count
    assert long.earned == pytest.approx(short.earned, abs=1e-4)
    assert long.observation()["day_context"] == short.observation()["day_context"]


def test_focus_that_nothing_needs_pays_nothing(student):
    episode = student().play_well(until=lambda world: not world.has_work)
    assert episode.do("focus")["reward"] == 0


def test_a_break_pauses_a_session_and_lowers_load(student):
    episode = student()
    work(episode, 20)
    before = episode.typed()
    episode.do("take_break")
    after = episode.typed()
    assert after.cognitive_load < before.cognitive_load
    assert after.day_context.session_minutes_left == before.day_context.session_minutes_left == 5
    work(episode, 5)
    assert episode.typed().sessions_completed == 1


def test_open_apps_and_tiredness_raise_load_faster(student):
    world = student().world
    with_apps = world.strain
    for app in world.open_apps:
        world.block(app)
    fresh = world.strain
    world.energy = 300
    assert with_apps > fresh < world.strain


def test_hovering_at_high_load_earns_one_break_bonus_for_25_minutes(student):
    episode = student("task_2")
    bonuses = []
    while episode.world.session_minutes < 49:
        high = episode.typed().cognitive_load > 0.75
        parts = episode.do("take_break" if high else "focus")["reward_components"]
        bonuses += [parts["break"]] if "break" in parts else []
    assert len(bonuses) == 1
    assert 0.2 <= bonuses[0] <= 0.3


def test_a_block_pays_once_and_only_for_an_open_app(student):
    episode = student()
    app = episode.world.open_apps[0]
    closed = next(name for name in APPS if name not in episode.world.day.apps)
    assert episode.do("block_app", app_name=f" {app.upper()}")["reward"] == pytest.approx(
        0.2 * APPS[app]
    )
    assert episode.do("block_app", app_name=closed)["reward"] == 0
    assert "already blocked" in episode.do("block_app", app_name=app)["error"]


def test_the_plan_pays_once_by_fit_and_decides_what_is_worked_on(student):
    best, worst, partial = student("task_2"), student("task_2"), student("task_2")
    order = [task.name for task in best.world.by_deadline()]
    assert best.do("plan_day", day_plan=order)["reward"] == 0.3
    assert best.do("plan_day", day_plan=order)["reward"] == 0
    assert partial.do("plan_day", day_plan=order[:1])["reward"] == 0.1
    before = worst.do("plan_day", day_plan=order[::-1])
    assert before["reward"] == 0
    first = worst.do("focus")["day_context"]["pending_deadlines"][0]
    assert first["task"] == order[-1]
    assert first["minutes_needed"] == (
        before["day_context"]["pending_deadlines"][0]["minutes_needed"] - 1
    )


def test_ignoring_a_deadline_that_moves_earlier_can_miss_it(student):
    def plan_only_once(episode):
        while not episode.done:
            action = best_action(episode.world)
            if action["action_type"] == "plan_day" and episode.world.planned:
                episode.do("focus")
            else:
                episode.step(action)
        return episode.grade()

    assert any(not plan_only_once(student("task_3", seed))["passed"] for seed in range(3))


@pytest.mark.parametrize(
    "action",
    [
        {"action_type": "defer_event"},
        {"action_type": "block_app"},
        {"action_type": "block_app", "app_name": "Minesweeper"},
        {"action_type": "check_app", "app_name": "Minesweeper"},
        {"action_type": "plan_day", "day_plan": []},
        {"action_type": "plan_day", "day_plan": ["nap"]},
    ],
)
def test_a_refused_action_takes_a_minute_and_nothing_else(student, action):
    episode = student()
    before = episode.typed()
    observation = episode.do(**action)
    assert observation["error"]
    assert observation["reward"] == -0.05
    assert observation["time_remaining_seconds"] == before.time_remaining_seconds - 60
    assert episode.typed().day_context == before.day_context


def test_a_message_that_arrives_during_a_refusal_is_shown(student):
    episode = student(view="text")
    while not episode.world.event:
        observation = episode.do("defer_event")
    assert episode.world.event.message.description in observation["text"]


@pytest.mark.parametrize("fields", [{"reasoning": None}, {"minutes": 0}, {"minutes": 61}])
def test_a_malformed_action_names_its_field(student, fields):
    with pytest.raises(ProtocolError, match=next(iter(fields))):
        student().do("focus", **fields)


@pytest.mark.parametrize("seed", range(6))
def test_a_message_is_decided_once(student, seed):
    right, wrong = student(seed=seed).to_message(), student(seed=seed).to_message()
    answer = right.world.event.message.correct_action
    pay = {"defer_event": (0.15, -0.10), "respond_to_event": (0.20, -0.05)}[answer]
    assert right.do(answer)["reward_components"]["event"] == pay[0]
    assert wrong.do(OTHER[answer])["reward_components"]["event"] == pay[1]
    assert wrong.do(answer)["error"] == "no message is waiting"


def test_a_message_can_be_decided_in_its_last_minute_and_then_counts_as_wrong(student):
    prompt, late = student().to_message(), student().to_message()
    for episode, spare in ((prompt, 1), (late, 0)):
        for _ in range(episode.typed().pending_event.deadline_steps - spare):
            episode.do("take_break")
    assert prompt.play_well().score == 1
    assert late.play_well().grade()["breakdown"]["events"] == pytest.approx(5 / 6)
    assert late.score == pytest.approx(0.8 * (0.2 * 5 / 6 + 0.8 * (5 / 6) ** 4), abs=1e-6)
    assert not late.grade()["passed"]


def test_snacks_help_less_each_time(student):
    episode = student("task_2")
    work(episode, 70)
    levels = [episode.world.energy]
    for _ in range(3):
        assert episode.do("adjust_energy")["reward"] == 0
        levels.append(episode.world.energy)
    assert levels[1] - levels[0] > levels[2] - levels[1] > levels[3] - levels[2] > 0


def test_a_night_restores_only_part_of_the_energy(student):
    episode = student("task_3")
    while episode.world.day_number == 1:
        evening = episode.typed().day_context.energy_level
        episode.do("focus")
    assert evening < episode.typed().day_context.energy_level < 1


def test_checking_an_app_costs_reward_score_and_the_pass(student):
    episode = student()
    assert episode.do("check_app")["reward"] == -0.5
    assert episode.play_well().score < 1
    assert not episode.grade()["passed"]


def test_quitting_ends_the_episode_and_unseen_messages_count_as_wrong(student):
    episode = student().play_well(until=lambda world: world.events_right == 2)
    observation = episode.do("quit_session")
    assert observation["reward_components"]["quit"] == -0.3
    assert observation["done"] and 0 < observation["score"] < 0.1
    assert not observation["grade"]["truncated"]


def test_doing_nothing_runs_out_the_clock_and_earns_nothing(student):
    episode = student("task_3")
    while not episode.done:
        episode.do("take_break", minutes=10)
    assert (episode.world.minute, episode.score, episode.earned) == (240, 0, 0)
    assert episode.grade()["truncated"]


def test_overload_fails_the_second_task(student):
    episode = student("task_2")
    episode.play_well(until=lambda world: world.load > 750)
    work(episode, 6)
    grade = episode.play_well().grade()
    assert grade["breakdown"]["peak_load"] >= 0.85
    assert grade["breakdown"]["load"] < 1
    assert not grade["passed"]


def test_hints_show_the_answer_and_change_nothing_else(student):
    plain, hinted = student("task_3"), student("task_3", config={"hints": True})
    while not plain.done:
        event, hint = plain.typed().pending_event, hinted.typed().pending_event
        action = best_action(plain.world)
        if event:
            assert (event.urgency, event.correct_action) == (None, None)
            assert hint.correct_action == action["action_type"]
            assert hint.description == event.description
        assert plain.step(action)["reward"] == hinted.step(action)["reward"]
    assert ["hints" in each.grade()["summary"] for each in (plain, hinted)] == [False, True]


@pytest.mark.parametrize("task_id", ["task_1", "task_2", "task_3"])
def test_perfect_work_does_not_pass_when_the_messages_are_misjudged(student, task_id):
    episode = student(task_id)
    while not episode.done:
        action = best_action(episode.world)
        episode.step(
            action | {"action_type": OTHER.get(action["action_type"], action["action_type"])}
        )
    grade = episode.grade()
    assert (grade["breakdown"]["work"], grade["score"], grade["passed"]) == (1, 0, False)


def test_a_list_of_likely_words_earns_no_reasoning_bonus(student):
    qualities = []
    for seed in range(30):
        episode = student(seed=seed).play_well(until=lambda world: world.event)
        reasoning = f"I respond because {LIKELY_WORDS}"
        seen = episode.step({"action_type": "respond_to_event", "reasoning": reasoning})
        qualities.append(seen["reasoning_quality_score"])
    assert sum(quality > 0.5 for quality in qualities) <= 2

"""`task_rota`: its generator, its judging, its score and its tools."""

import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import daywork
from daywork.core.episode import Episode
from daywork.core.options import ResetOptions
from daywork_scheduling.players.actions import SUBMIT, set_row
from daywork_scheduling.players.rota import paced_lines
from daywork_scheduling.spec import SPEC
from daywork_scheduling.tasks.rota.config import RotaConfig
from daywork_scheduling.tasks.rota.generator import generate_rota
from daywork_scheduling.tasks.rota.score import score
from daywork_scheduling.tasks.rota.sheet import Sheet

configs = st.builds(
    RotaConfig,
    employees=st.integers(2, 6),
    days=st.integers(4, 23),
    shift_types=st.integers(1, 4),
    hours_slack=st.integers(0, 12),
    days_off=st.booleans(),
    runs=st.booleans(),
    weekends=st.booleans(),
)


def start(**options):
    return Episode(SPEC, ResetOptions(**{"task_id": "task_rota", "seed": 0} | options))


def write(episode, lines):
    people = episode.game.sheet.rota.people
    return [episode.step(set_row(p.id, line)) for p, line in zip(people, lines, strict=False)][-1]


def keeps_the_stated_rules(rota, person, line):
    worked = [(day, kind) for day, kind in enumerate(line) if kind != "."]
    weekends = {day // 7 for day, _ in worked if day % 7 >= 5}
    return (
        all(kind in person.prices and person.prices[kind][day] is not None for day, kind in worked)
        and person.min_hours <= sum(rota.shift_hours[k] for _, k in worked) <= person.max_hours
        and not re.search("LE|N[EDL]", line)
        and not (rota.runs and re.search(r"\w{6}|\.\w\.|\w\.\w", line))
        and line.count("N") <= (person.max_nights or 0)
        and (person.max_weekends is None or len(weekends) <= person.max_weekends)
    )


@settings(max_examples=60)
@given(configs, st.integers(0, 10**6))
def test_lines_are_judged_as_the_rules_say_and_the_planted_ones_are_legal(config, seed):
    rng = Random(seed)
    rota, planted = generate_rota(config, rng)
    sheet = Sheet(rota)
    for _ in range(20):
        index = rng.randrange(config.employees)
        days = list(planted[index])
        days[rng.randrange(config.days)] = rng.choice([".", *rota.shift_hours])
        sheet.write(index, line := "".join(days))
        assert keeps_the_stated_rules(rota, rota.people[index], line) == (not sheet.faults[index])
        spare = [
            sum(each[day] == kind for each in sheet.lines.values()) - needed
            for kind, cover in rota.cover.items()
            for day, needed in enumerate(cover)
        ]
        assert sheet.surplus == sum(n for n in spare if n > 0)
        assert sheet.roster.places - sheet.filled == -sum(n for n in spare if n < 0)
        # Par plays no part until the rota is legal.
        assert sheet.is_legal or score(sheet, 1) == score(sheet, 10**6) <= 0.1
    for index, line in enumerate(planted):
        sheet.write(index, line)
    assert sheet.is_legal and sheet.cost > 0


def test_the_score_halves_a_tenth_over_par_and_keeps_falling():
    episode = start(level=8)
    assert write(episode, episode.game.planted)["grade"]["passed"]
    sheet = episode.game.sheet
    scores = [score(sheet, round(sheet.cost / over)) for over in (0.9, 1, 1.1, 1.25, 2, 3)]
    assert scores[:3] == [1, 1, pytest.approx(0.5, abs=0.03)]
    assert scores[2] > scores[3] > scores[4] > scores[5] > 0.1


def test_the_score_can_be_recomputed_from_the_breakdown():
    kinds = set()
    for seed in range(25):
        episode = start(level=2, seed=seed)
        write(episode, paced_lines(episode.game.sheet.rota, Random(0)))
        grade = episode.step(SUBMIT)["grade"]
        parts = grade["breakdown"]
        if "par" in parts:
            expected = min(1, 0.1 + 0.9 * (parts["par"] / parts["cost"]) ** 8)
        else:
            filled = parts["places_filled"] + parts["places_filled_legally"]
            expected = 0.05 * filled / (parts["places"] + parts["people_over_cover"])
        assert grade["score"] == pytest.approx(expected, abs=1e-6)
        assert bool(grade["mistakes"]) != grade["passed"]
        kinds.add(("par" in parts, grade["passed"]))
    assert kinds == {(True, True), (True, False), (False, False)}


def test_each_right_line_earns_and_the_last_one_ends_the_episode():
    episode = start()
    for index, line in enumerate(episode.game.planted):
        assert not episode.done and "par" not in episode.grade()["breakdown"]
        assert episode.step(set_row(f"emp{index + 1:03}", line))["reward"] > 0
    assert episode.done and episode.score == 1


def test_a_pattern_may_be_in_weeks_and_in_any_case():
    episode = start()
    line = episode.game.planted[0]
    seen = episode.step(set_row("emp001", f"{line[:7]} | {line[7:]}".lower()))
    assert seen["patterns"] == {"emp001": line}


@pytest.mark.parametrize(
    ("action", "said"),
    [
        (set_row("emp001", "EE"), "pattern has 2 days; it must have 14"),
        (set_row("emp001", "N" * 14), "pattern has 'N'; use E, D, L, or . for no shift"),
        (set_row("emp007", "." * 14), "no employee 'emp007'; ids run from emp001 to emp006"),
        ({"action_type": "swap"}, "this task has no swap; use set_row, noop, submit"),
    ],
)
def test_a_bad_move_is_refused_and_changes_nothing(action, said):
    seen = start().step(action)
    assert (seen["error"], seen["patterns"]) == (said, {})


@pytest.mark.parametrize(
    ("task_id", "names"),
    [("task_rota", "set_row noop submit"), ("task_hard", "assign remove swap noop submit")],
)
def test_a_task_offers_only_its_own_tools(task_id, names):
    session = daywork.ToolSession("scheduling", task_id=task_id)
    assert [tool["function"]["name"] for tool in session.tools] == names.split()


def test_a_whole_rota_is_one_call():
    planted = start(level=5).game.planted
    rows = [{"employee_id": f"emp{n:03}", "pattern": line} for n, line in enumerate(planted, 1)]
    session = daywork.ToolSession("scheduling", task_id="task_rota", seed=0, level=5)
    assert "Score 1.00" in session.call("set_row", {"rows": rows})

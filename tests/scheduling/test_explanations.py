"""Scores are recomputed here by the README's rules, with none of the game's code."""

import re
from itertools import pairwise
from random import Random

import pytest

from daywork_scheduling.players.actions import SUBMIT, assign, remove, swap
from daywork_scheduling.players.greedy import greedy
from daywork_scheduling.players.oracle import oracle
from daywork_scheduling.players.random_agent import random_agent

TASKS = ["task_easy", "task_medium", "task_hard", "task_disrupted"]
WEIGHTS = {
    "coverage": 0.15,
    "fairness": 0.25,
    "constraint": 0.2,
    "demand": 0.05,
    "preference": 0.35,
}
MARKS = {"empty_cost": 0, "careless_cost": 0.25, "careful_cost": 0.95, "best_cost": 1}


def task_score(task, figures):
    """Takes out each figure that it uses."""
    if task == "task_disrupted":
        extra = max(0, figures.pop("changes_made") - figures.pop("changes_needed"))
        return max(0, figures.pop("damage_repaired") / figures.pop("damage_total") - 0.05 * extra)
    parts = {name: figures.pop(f"{name}_score") for name in WEIGHTS}
    mean = sum(WEIGHTS[name] * value for name, value in parts.items())
    if task == "task_hard":
        lowest = min(list(parts.values())[:4])
        return 0.9 * lowest if lowest < 0.75 else mean
    mean *= 0.7 ** figures.pop("hard_violations")
    return mean * parts["coverage"] ** 4 if task == "task_medium" else mean


def instance_score(figures):
    cost = figures.pop("cost")
    marks = [(figures.pop(name), score) for name, score in MARKS.items() if name in figures]
    score = 0 if cost >= marks[0][0] else 1
    for (dear, low), (cheap, high) in pairwise(marks):
        if cheap < cost <= dear:
            score = low + (high - low) * (dear - cost) / (dear - cheap)
    hard, short = figures.pop("hard_violations"), figures.pop("staff_short", 0)
    met = 1 - short / figures.pop("staff", 1)
    return score * 0.7 * met**2 if hard or short else score


def reckless(rng):
    def policy(seen):
        who, shift = rng.choice(seen.employees).id, rng.choice(seen.shifts)
        holder = shift.assigned_employee_id
        if rng.random() < 0.05:
            return SUBMIT
        if not holder:
            return assign(who, shift.id)
        return swap(holder, who, shift.id) if rng.random() < 0.8 else remove(holder, shift.id)

    return policy


def grade_after(env, seen, policy, steps):
    while not seen.done and seen.step_count < steps:
        seen = env.step(policy(seen))
    if not seen.done:
        assert "explanation" not in env.episode.grade()
    env.episode.abandon()
    return env.episode.grade()


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("player", [oracle, greedy, random_agent, reckless])
def test_the_breakdown_gives_the_score_and_a_loss_is_explained(start, task, player):
    for seed, steps in enumerate([0, 1, 4, 20, 48, 999, 999, 999]):
        env, seen = start(task, seed)
        best = oracle(env.episode.game)
        policy = (lambda _, best=best: best()) if player is oracle else player(Random(seed))
        grade = grade_after(env, seen, policy, steps)
        figures = dict(grade["breakdown"])
        assert task_score(task, figures) == pytest.approx(grade["score"], abs=1e-5)
        assert not figures
        assert bool(grade["mistakes"]) == (grade["score"] < 1)
        assert all(re.fullmatch(r"\S.*\w\)?\.", each) for each in grade["explanation"])
        shown = env.episode.observation()
        assert set(grade["marks"]) <= {each["id"] for each in shown["employees"] + shown["shifts"]}


@pytest.mark.parametrize("name", ["cafe", "ward.txt"])
@pytest.mark.parametrize("player", [greedy, random_agent, reckless])
@pytest.mark.parametrize("steps", [0, 15, 999])
def test_an_instances_breakdown_gives_its_score(start, read, examples, name, player, steps):
    env, seen = start("task_hard", instance=read(examples / name).model_dump(mode="json"))
    grade = grade_after(env, seen, player(Random(0)), steps)
    figures = dict(grade["breakdown"])
    assert instance_score(figures) == pytest.approx(grade["score"], abs=1e-5)
    assert not figures and grade["mistakes"] and all(grade["explanation"])


@pytest.mark.parametrize("seed", range(5))
def test_the_repairs_that_are_told_score_one(start, seed):
    env, seen = start("task_disrupted", seed)
    grade = grade_after(env, seen, lambda _: SUBMIT, 2)
    assert grade["mistakes"]["disruption not repaired"] == 3
    env, _ = start("task_disrupted", seed)
    for sentence in [each for each in grade["explanation"] if "shortest repair" in each]:
        for shift, giver, taker in re.findall(r"(shf\d+)(?: from (\w+))? to (\w+)", sentence):
            if giver:
                env.step(remove(giver, shift))
            env.step(assign(taker, shift))
        seen = env.step(SUBMIT)
    assert seen.score == 1


def test_the_holders_that_are_told_score_one(start):
    told = " ".join(start("task_medium")[0].step(SUBMIT).grade.explanation)
    env, _ = start("task_medium")
    for shift, employee in re.findall(r"(shf\d+) was left open.*? to (emp\d+)", told):
        seen = env.step(assign(employee, shift))
    assert seen.score == 1


def test_task_hard_names_the_part_that_decided(start, finish):
    seen, _ = finish(*start("task_hard"), greedy(Random(0)))
    assert seen.score == pytest.approx(0.9 * seen.grade.breakdown["fairness_score"], abs=1e-5)
    assert "The lowest, fairness, decided the score" in " ".join(seen.grade.explanation)


def test_mistakes_past_those_told_are_counted(start):
    env, _ = start("task_medium", config={"employees": 40, "shifts": 150})
    grade = env.step(SUBMIT).grade
    assert grade.mistakes == {"shift left open": 150} and all(grade.explanation)

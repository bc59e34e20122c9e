"""The score, and the table of dense rewards."""

from itertools import combinations

from daywork.core.game import Verdict
from daywork.core.spec import Task
from daywork_focus.world.rules import FULL, HIGH_LOAD, OVERLOAD, DayTask, World
from daywork_focus.world.scenario import Goal

WORK_WEIGHT, DEADLINE_WEIGHT, EVENT_WEIGHT, LOAD_WEIGHT = 0.35, 0.25, 0.20, 0.20
# Work counts by this power of the messages' share, so that it is worth little to one who guesses.
EVENT_POWER = 4
# Short of the goal, the score stays this far under the target.
SHORTFALL = 0.1
# A checked app forfeits this many minutes of the load part.
CHECK_COST_MINUTES = 10

FOCUS_PAY = 0.05
BLOCK_PAY = 0.20
PLAN_PAY = 0.30
CHECK_PAY = -0.50
QUIT_PAY = -0.30
# By action, and whether it was right.
DECISION_PAY = {
    ("defer_event", True): 0.15,
    ("defer_event", False): -0.05,
    ("respond_to_event", True): 0.20,
    ("respond_to_event", False): -0.10,
}
REASONING_PAY = 0.10
# The share of the oracle's pay that a score of 0 may keep, so that trying beats quitting.
LEAST_PAY_SHARE = 0.1

# Work, deadlines, events and load.
Shares = tuple[float, float, float, float]


def focus_pay(ease: float, quality: float) -> dict[str, float]:
    pay = FOCUS_PAY * ease
    return {"focus": pay, "reasoning": round(pay * REASONING_PAY * (2 * quality - 1), 6)}


def break_pay(load: int) -> float:
    return 0.20 + 0.10 * (load - HIGH_LOAD) / (FULL - HIGH_LOAD)


def decision_pay(action_type: str, right: bool, quality: float) -> dict[str, float]:
    pay = DECISION_PAY[action_type, right]
    bonus = abs(pay) * REASONING_PAY * (2 * quality - 1)
    return {"event": pay, "reasoning": bonus if right else min(bonus, 0.0)}


def plan_pay(order: list[DayTask], open_tasks: list[DayTask]) -> float:
    """The share of open tasks named, times the share of their pairs in deadline order."""
    named = [task for task in order if task in open_tasks]
    if not named:
        return 0.0
    in_order = [first.due <= second.due for first, second in combinations(named, 2)] or [True]
    return PLAN_PAY * len(named) / len(open_tasks) * sum(in_order) / len(in_order)


def pay_share(score: float) -> float:
    """The share of the oracle's pay that this score justifies."""
    return LEAST_PAY_SHARE + (1 - LEAST_PAY_SHARE) * score


def progress(world: World) -> float:
    """How far the episode has come, by its session minutes and its messages."""
    return (shares(world)[0] + world.events_settled / world.scenario.event_count) / 2


def shares(world: World) -> Shares:
    """Work, deadlines, events and load, each out of the whole episode's: quitting skips nothing."""
    scenario = world.scenario
    days = len(scenario.days)
    minutes = days * scenario.routine.work_minutes
    calm = world.calm_minutes - CHECK_COST_MINUTES * world.apps_checked
    return (
        world.session_minutes / minutes,
        world.deadlines_met / (days * scenario.routine.deadlines),
        world.events_right / scenario.event_count,
        calm / minutes if calm > 0 else 0.0,
    )


def best_shares(world: World) -> Shares:
    """What `shares` would come to if nothing more went wrong."""
    scenario, routine = world.scenario, world.scenario.routine
    days = len(scenario.days)
    days_left, minutes = days - world.day_number, days * routine.work_minutes
    to_work = world.work_left + days_left * routine.work_minutes
    to_meet = len(world.queue) + days_left * routine.deadlines
    calm = world.calm_minutes + to_work - CHECK_COST_MINUTES * world.apps_checked
    return (
        (world.session_minutes + to_work) / minutes,
        (world.deadlines_met + to_meet) / (days * routine.deadlines),
        (world.events_right + scenario.event_count - world.events_settled) / scenario.event_count,
        calm / minutes if calm > 0 else 0.0,
    )


def goals(world: World, deadlines: float, events: float) -> dict[Goal, bool]:
    """Whether each of the task's conditions is met, besides its sessions."""
    reached: dict[Goal, bool] = {
        "no app checked": world.apps_checked == 0,
        "every message right": events == 1,
        "80% of messages right": events >= 0.8,
        "load under 0.85": world.peak_load < OVERLOAD,
        "no deadline missed": deadlines == 1,
    }
    return {goal: reached[goal] for goal in world.scenario.routine.goals}


def merit(parts: Shares) -> float:
    work, deadlines, events, load = parts
    study = WORK_WEIGHT * work + DEADLINE_WEIGHT * deadlines + LOAD_WEIGHT * load
    return EVENT_WEIGHT * events + study * events**EVENT_POWER


def total(world: World, parts: Shares, target: float) -> float:
    """It reaches `target` exactly when the sessions are done and the task's goals are met."""
    work, deadlines, events, _ = parts
    if work == 1 and all(goals(world, deadlines, events).values()):
        return target + (1 - target) * merit(parts)
    return (target - SHORTFALL) * merit(parts)


def verdict(world: World, task: Task, hints: bool) -> Verdict:
    scenario, routine = world.scenario, world.scenario.routine
    work, deadlines, events, load = parts = shares(world)
    days = len(scenario.days)
    breakdown = {"work": work, "deadlines": deadlines, "events": events, "load": load}
    if "load under 0.85" in routine.goals:
        breakdown["peak_load"] = world.peak_load / FULL
    if "no app checked" in routine.goals:
        breakdown["apps_checked"] = world.apps_checked
    return Verdict(
        passed=task.passes(total(world, parts, task.target_score)),
        breakdown=breakdown,
        summary=f"Sessions {world.sessions}/{days * routine.sessions}, "
        f"deadlines {world.deadlines_met}/{days * routine.deadlines}, "
        f"messages right {world.events_right}/{scenario.event_count}, "
        f"peak load {world.peak_load / FULL:.2f}, apps checked {world.apps_checked}."
        + (" Played with hints." if hints else ""),
    )

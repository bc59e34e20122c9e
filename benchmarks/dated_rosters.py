"""`daywork solve` against one plain CP-SAT model, on generated dated rosters of four weeks.

    python benchmarks/dated_rosters.py [--staff 15 100] [--seeds 201 202] [--seconds 5 30]

Our time includes stating the problem; the plain model's starts once it is built. It has the same
rules and objective, and `daywork`'s own rules grade both rosters.
"""

import argparse
import os
from collections import defaultdict
from datetime import date, timedelta
from random import Random
from threading import Event

from daywork_scheduling.own.convert import problem_of
from daywork_scheduling.own.instance import RosterInstance
from daywork_scheduling.own.planner import RosterPlanner
from daywork_scheduling.world.cost import SHARE_COSTS, SOFT_COST, CostedRoster
from daywork_scheduling.world.dated_rules import can_take
from daywork_scheduling.world.problem import HOUR, WEEKDAYS, RosterProblem

CORES, DAYS, FIRST = 2, 28, date(2027, 3, 1)
# The plain model gets its time with each, and the better counts. Eight run the whole portfolio.
WORKERS = CORES, 8
# Start, end, unpaid minutes, and the part of a day's places.
KINDS = (("07:00", "15:00", 30, 0.4), ("14:00", "22:00", 30, 0.35), ("21:30", "07:30", 60, 0.25))


def ward(staff: int, seed: int) -> dict:
    """Two grades, mixed contracts, leave and preferences. It needs 80 to 95% of their hours."""
    rng, people, shifts = Random(seed), [], []
    for number in range(staff):
        first, length = rng.randrange(DAYS), rng.choice([0, 0, 1, 2, 7])
        leave = [str(FIRST + timedelta(first + day)) for day in range(length)]
        people.append(
            {
                "name": f"P{number}",
                "skills": ["nurse", "care"] if number % 5 < 3 else ["care"],
                "max_hours": rng.choice([40, 40, 37.5, 32, 24]),
                "unavailable": leave + rng.sample(WEEKDAYS, rng.choice([0, 0, 1])),
                "preferred": rng.choice([[], [], [], ["morning", "evening"], ["night"]]),
            }
        )
    places = sum(each["max_hours"] for each in people) * rng.uniform(0.8, 0.95) / 7 / 8.4
    for day in range(DAYS):
        for start, end, unpaid, part in KINDS:
            for skill in ("nurse", "care"):
                if count := int(places * part / 2 + rng.random()):
                    when = {"date": str(FIRST + timedelta(day)), "start": start, "end": end}
                    shifts.append(when | {"skill": skill, "count": count, "break_minutes": unpaid})
    return {"staff": people, "shifts": shifts, "rules": {"max_nights_in_a_row": 4}}


def plain_model(problem: RosterProblem):
    """A variable for each person and shift that they can take: the model, those, and the cost.

    No two of the ward's shifts fit in one day, which makes the model tighter.
    """
    from ortools.sat.python import cp_model

    model, holds, costs, holders = cp_model.CpModel(), {}, [], defaultdict(list)
    days = range(len(problem.calendar))
    for person, share in zip(problem.employees, problem.shares, strict=True):
        x = {s: model.new_bool_var("") for s in problem.shifts if can_take(problem, person, s)}
        on = [[s for s in x if s.day == day] for day in days]
        for shift, held in x.items():
            holds[person.index, shift] = held
            holders[shift].append(held)
            costs.append(SOFT_COST * (not person.likes(shift)) * held)
        works = [model.new_bool_var("") for _ in days]
        for day in days:
            model.add_exactly_one(~works[day], *(x[s] for s in on[day]))
            for end in {s.end for s in on[day - 1]} if day else ():
                late = [x[s] for s in on[day - 1] if s.end >= end]
                early = [x[s] for s in on[day] if s.start < end + problem.min_rest]
                model.add_at_most_one(late + early)
            if day >= problem.max_run:
                costs.append(SOFT_COST * (breach := model.new_bool_var("")))
                model.add_bool_or(breach, *(~w for w in works[day - problem.max_run : day + 1]))
            if day >= problem.max_nights:
                run = (s for d in range(day - problem.max_nights, day + 1) for s in on[d])
                model.add(sum(x[s] for s in run if s.is_night) <= problem.max_nights)
        for week in set(problem.calendar.weeks):
            model.add(sum(s.minutes * x[s] for d in week for s in on[d]) <= person.max_week_minutes)
        for kind, ((low, high), unit) in enumerate(zip(share, (HOUR, 1, 1), strict=True)):
            amount, outside = sum(s.load[kind] * x[s] for s in x), model.new_int_var(0, 1000, "")
            model.add(amount + unit * outside >= low)
            model.add(amount - unit * outside <= high)
            costs.append(SHARE_COSTS[kind] * outside)
    for shift in problem.shifts:
        short = model.new_int_var(0, shift.headcount, "")
        model.add(sum(holders[shift]) + short == shift.headcount)
        costs.append(shift.demand * short)
    return model, holds, sum(costs)


def plain(problem: RosterProblem, seconds: float, workers: int) -> tuple[float, int]:
    """The objective, and a lower bound."""
    from ortools.sat.python import cp_model

    (model, holds, cost), solver = plain_model(problem), cp_model.CpSolver()
    model.minimize(cost)
    solver.parameters.max_time_in_seconds = seconds
    solver.parameters.num_workers = workers
    if workers == CORES:
        solver.parameters.subsolvers.append("max_lp")
    if solver.solve(model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return float("inf"), 0
    roster = CostedRoster(problem, [pair for pair, held in holds.items() if solver.value(held)])
    if roster.hard_count or roster.objective > round(solver.objective_value):
        raise SystemExit("the plain model and the rules disagree")
    return roster.objective, round(solver.best_objective_bound)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--staff", type=int, nargs="+", default=[15, 100])
    parser.add_argument("--seeds", type=int, nargs="+", default=[201, 202])
    parser.add_argument("--seconds", type=float, nargs=2, default=[5, 30], help="ours, then plain")
    args = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    print("| Staff | Seed | Places | Ours | Plain | Its lower bound | Load |\n" + "|---" * 7 + "|")
    for staff in args.staff:
        for seed in args.seeds:
            instance = RosterInstance.model_validate(ward(staff, seed))
            ours = RosterPlanner().solve(instance, args.seconds[0], lambda _: None, Event())
            if ours.hard:
                raise SystemExit(f"our roster breaks a rule: {ours.hard[0]}")
            problem = problem_of(instance)
            found, bounds = zip(*(plain(problem, args.seconds[1], n) for n in WORKERS), strict=True)
            load = f"{os.getloadavg()[0]:.1f}"
            cells = staff, seed, problem.places, ours.objective, min(found), max(bounds), load
            print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main()

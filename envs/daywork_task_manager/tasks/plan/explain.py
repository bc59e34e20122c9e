"""A plan's score in words: how it adds up, and what was wrong with the order."""

from collections.abc import Iterable, Iterator

from daywork.core.explanation import shown
from daywork.core.game import Mistake
from daywork_task_manager.tasks.config import FLAWED_PLAN_CEILING
from daywork_task_manager.tasks.plan.score import Scorer
from daywork_task_manager.tasks.text import amount, days
from daywork_task_manager.world.problem import PlanProblem, Progress
from daywork_task_manager.world.rules import quoted

_LATE_TASKS_NAMED = 3


def product(factors: dict[str, float], score: float) -> str:
    terms = " × ".join([f"{name} {shown(value, 3)}" for name, value in factors.items()])
    return f"The score is {terms} = {shown(score, 3)}."


def timeliness(scorer: Scorer) -> Iterator[str]:
    cost, reference = amount(scorer.cost), amount(scorer.scale.reference)
    if scorer.left or scorer.broken:
        what = "the tasks done" if scorer.scale.margin else "the lateness of the tasks done"
        parts = [f"{amount(scorer.lateness)} for {what}"]
        if scorer.left:
            parts.append(f"{amount(scorer.left_cost)} for tasks left undone")
        if scorer.broken:
            parts.append(f"{amount(scorer.broken_cost)} for tasks done before a prerequisite")
        yield f"The cost as scored is {cost}: {' + '.join(parts)}."
    if scorer.timeliness == 1:
        yield f"Timeliness is 1: the cost of {cost} is no more than the reference's {reference}."
        return
    if scorer.scale.margin:
        margin = amount(scorer.scale.margin)
        yield (
            f"Timeliness is {margin} / ({margin} + {cost} - {reference}): the cost is {cost}, the "
            f"reference's {reference}, and the margin that halves the score {margin}."
        )
        return
    typical = amount(scorer.scale.typical)
    if scorer.timeliness:
        yield (
            f"Timeliness is ({typical} - {cost}) / ({typical} - {reference}): the cost is {cost}, "
            f"a random order's {typical} and the reference's {reference}."
        )
    else:
        yield (
            f"Timeliness is 0: the cost of {cost} is no less than a random order's {typical}. "
            f"The reference's is {reference}."
        )


def added_costs(progress: Progress, scorer: Scorer) -> Iterator[str]:
    """Where the cost and the days went, under the rules that the higher levels add."""
    jobs = progress.problem.jobs
    prices = sum(jobs[index].price(day) for index, day in scorer.ended_on.items())
    # Going by the charge, since news may have moved the deadline.
    late = (i for i, day in scorer.ended_on.items() if scorer.charges[i] > jobs[i].price(day))
    fees = sum(jobs[index].fee for index in late)
    if prices or fees:
        parts = {"days late": progress.cost - prices - fees, "late fees": fees, "prices": prices}
        terms = " + ".join([f"{amount(part)} in {name}" for name, part in parts.items() if part])
        yield f"The tasks done cost {terms}."
    if progress.days_lost:
        reference, in_days = Progress(progress.problem), progress.problem.in_days
        for index in scorer.scale.charges:
            reference.do(index)
            reference.read_news()
        yield (
            f"Waiting and changing project took {days(in_days(progress.days_lost))}; over the "
            f"whole reference order they take {days(in_days(reference.days_lost))}."
        )


def completeness(scorer: Scorer) -> str:
    done, real, made_up = scorer.done_in_order, scorer.real_tasks, scorer.made_up
    if scorer.completeness == 1:
        return "Completeness is 1: every task was done in order, and none was made up."
    out_of = f"({real} real + {made_up} made up)" if made_up else f"{real} in all"
    said = f"Completeness is {FLAWED_PLAN_CEILING} × {done} done in order / {out_of}."
    if surplus := made_up - scorer.wasted:
        said += f" Open entries beyond the number of real tasks left count as made up: {surplus}."
    return said


def reference_order(problem: PlanProblem, scorer: Scorer) -> str:
    titles = ", ".join([quoted(problem.jobs[index].title) for index in scorer.scale.charges])
    return f"The reference order is {titles}."


def dearest_first(scorer: Scorer, indices: Iterable[int]) -> list[int]:
    return sorted(indices, key=lambda index: -scorer.charge(scorer.final_job(index)))


def as_if_last(scorer: Scorer, index: int) -> str:
    return f"It is charged {amount(scorer.charge(scorer.final_job(index)))}, as if it finished last"


def broken_prerequisites(problem: PlanProblem, scorer: Scorer) -> Iterator[Mistake]:
    for index in dearest_first(scorer, scorer.broken):
        job, missing = problem.jobs[index], scorer.broken[index]
        other = problem.jobs[missing].title
        how = "" if missing in job.after else "indirect "
        yield Mistake(
            "prerequisite broken",
            f"{quoted(job.title)} was done before its {how}prerequisite {quoted(other)}. "
            f"{as_if_last(scorer, index)}, on top of any lateness.",
            (job.title, other),
        )


def avoidable_lateness(problem: PlanProblem, scorer: Scorer) -> Iterator[Mistake]:
    """A planted order meets every deadline, so there each late task is a mistake of its own."""
    if not problem.planted or scorer.timeliness == 1:
        return
    for index in sorted(scorer.ended_on, key=lambda index: -scorer.charges[index]):
        job, end = problem.jobs[index], scorer.ended_on[index]
        if job.days_late(end):
            yield Mistake(
                "deadline missed",
                f"{quoted(job.title)} was due on day {job.due} and ended on day {end}, which cost "
                f"{amount(job.late_cost(end))}.",
                (job.title,),
            )


def costly_order(problem: PlanProblem, scorer: Scorer) -> Iterator[Mistake]:
    """One mistake, since every good order has late tasks and only the total is wrong."""
    only_lateness = problem.planted and not problem.jobs[0].prices
    if scorer.timeliness == 1 or only_lateness:
        return
    paid, best = scorer.charges, scorer.scale.charges
    dearer = [index for index, charge in paid.items() if charge > best.get(index, 0)]
    if sum(paid.values()) <= sum(best.get(index, 0) for index in paid):
        return
    named = sorted(dearer, key=lambda index: best.get(index, 0) - paid[index])[:_LATE_TASKS_NAMED]
    losses = "; ".join(
        f"{quoted(problem.jobs[index].title)} cost {amount(paid[index])}, "
        + (f"against {amount(best[index])}" if index in best else "and there it is cancelled first")
        for index in named
    )
    yield Mistake(
        "costly order",
        f"The order lost most to the reference on these: {losses}.",
        [problem.jobs[index].title for index in named],
    )

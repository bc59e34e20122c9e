"""A plan's score in words: how it adds up, and what was wrong with the order."""

from collections.abc import Iterable, Iterator

from daywork.core.explanation import shown
from daywork.core.game import Mistake
from daywork_task_manager.tasks.config import FLAWED_PLAN_CEILING
from daywork_task_manager.tasks.plan.score import Scorer
from daywork_task_manager.tasks.text import amount
from daywork_task_manager.world.problem import PlanProblem
from daywork_task_manager.world.rules import quoted

_LATE_TASKS_NAMED = 3


def product(factors: dict[str, float], score: float) -> str:
    terms = " × ".join([f"{name} {shown(value, 3)}" for name, value in factors.items()])
    return f"The score is {terms} = {shown(score, 3)}."


def timeliness(scorer: Scorer) -> Iterator[str]:
    cost, reference = amount(scorer.cost), amount(scorer.scale.reference)
    if scorer.left or scorer.broken:
        parts = [f"{amount(scorer.lateness)} for the lateness of the tasks done"]
        if scorer.left:
            parts.append(f"{amount(scorer.left_cost)} for tasks left undone")
        if scorer.broken:
            parts.append(f"{amount(scorer.broken_cost)} for tasks done before a prerequisite")
        yield f"The cost as scored is {cost}: {' + '.join(parts)}."
    if scorer.timeliness == 1:
        yield f"Timeliness is 1: the cost of {cost} is no more than the reference's {reference}."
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
    how = ", planned anew at each message," if problem.news else ""
    return f"The reference order{how} is {titles}."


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


def costly_order(problem: PlanProblem, scorer: Scorer) -> Iterator[Mistake]:
    """One mistake, since every good order has late tasks and only the total is wrong."""
    if scorer.timeliness == 1:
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

"""The rules and the list of `plan`, as a model reads them. They state only what applies."""

from daywork_task_manager.tasks import text
from daywork_task_manager.tasks.config import FLAWED_PLAN_CEILING, PASS_SCORE
from daywork_task_manager.tasks.plan.score import MARGIN_SHARE, Scorer
from daywork_task_manager.world.problem import TOP_PRICE, WEEK, Job, PlanProblem
from daywork_task_manager.world.rules import quoted


def is_bare(problem: PlanProblem) -> bool:
    """Whether durations and deadlines are all that there is to it."""
    return bool(problem.planted) and not any(
        job.weight != 1 or job.after or job.start or job.project or job.fee or job.prices
        for job in problem.jobs
    )


def rules(problem: PlanProblem, scorer: Scorer) -> str:
    margin = text.amount(scorer.scale.margin)
    if scorer.scale.margin and is_bare(problem):
        return (
            "Complete all tasks, one after another, each by its due day.\n"
            f"Score = {margin} / ({margin} + total days late); {PASS_SCORE} passes. Skipped tasks "
            f"count as ending last, and scale it by {FLAWED_PLAN_CEILING} x the share done."
        )
    return "\n".join([text.PLAN_GOAL, *_added_rules(problem), _scoring(problem, scorer)])


def _added_rules(problem: PlanProblem) -> list[str]:
    jobs, said = problem.jobs, []
    if problem.planted:
        said.append("A task of n days begun on day d ends on day d + n; the next can begin then.")
    if problem.switch_days:
        said.append(
            f"Changing project loses {text.days(problem.switch_days)} before the next task can "
            "begin. The first task loses none."
        )
    if any(job.start for job in jobs):
        overlap = " A change of project can happen during the wait." if problem.switch_days else ""
        said.append(
            f'A task marked "from day d" cannot begin before day d: if you choose it sooner, the '
            f"clock waits.{overlap}"
        )
    if jobs[0].ticks_a_day > 1:
        said.append("Part of a day late counts as a whole day.")
    if jobs[0].fee:
        said.append(f"Each late task also costs a fee of {jobs[0].fee}.")
    if jobs[0].prices:
        said.append(
            f"Every task also costs a price, set by the week in which it ends. Week w is days "
            f'{WEEK}w to {WEEK}w + {WEEK - 1}. "weeks 2-4 cost 5 0 8" means 5 if it ends in week 2 '
            f"(days {2 * WEEK} to {3 * WEEK - 1}), 0 in week 3 and 8 in week 4. Any later week "
            f"costs {TOP_PRICE}."
        )
    if problem.planted:
        said.append("The reference is an order that meets every deadline.")
    return said


def _scoring(problem: PlanProblem, scorer: Scorer) -> str:
    priced = bool(problem.jobs[0].prices)
    if not scorer.scale.margin:
        timeliness = text.RANDOM_SCALE
    elif problem.planted and not priced:
        margin = text.amount(scorer.scale.margin)
        timeliness = f"Timeliness is {margin} / ({margin} + cost)."
    else:
        timeliness = (
            f"Timeliness is 1 at or under the {'reference' if priced else 'best known order'}'s "
            f"cost R, else m / (m + cost - R), where m = {MARGIN_SHARE} x "
            f"max(R, {len(problem.jobs)})."
        )
    ending = f"ended on day {scorer.last_day}" if problem.planted else "finished last"
    return text.plan_scoring(timeliness, f"{ending}{f', at price {TOP_PRICE}' * priced}")


def line(problem: PlanProblem, job: Job, waiting_for: list[str], bare: bool) -> str:
    """Days are numbered from the start: that is shorter than dates, and easier to subtract."""
    facts = [
        job.project and f"project {job.project}",
        text.days(problem.in_days(job.duration)),
        not bare and f"weight {text.amount(job.weight)}",
        job.start and f"from day {problem.in_days(job.start)}",
        "no deadline" if job.due is None else f"due day {problem.in_days(job.due)}",
        job.prices and _prices(job),
    ]
    said = ", ".join([str(fact) for fact in facts if fact])
    return f"{quoted(job.title)}: {said}{text.after(waiting_for)}"


def _prices(job: Job) -> str:
    first, last = job.first_week, job.first_week + len(job.prices) - 1
    weeks = f"week {first} costs" if first == last else f"weeks {first}-{last} cost"
    return f"{weeks} {' '.join(map(str, job.prices))}"

"""A brief's rules as a model reads them. They state only what the settings bring in."""

from daywork_task_manager.tasks import text
from daywork_task_manager.tasks.brief.config import LiveConfig
from daywork_task_manager.tasks.brief.rounds import SWITCH_DAYS
from daywork_task_manager.tasks.config import FLAWED_PLAN_CEILING, PASS_SCORE
from daywork_task_manager.world.problem import TOP_PRICE


def rules(config: LiveConfig, live: bool) -> str:
    more = live or config.changes or config.events or config.dependencies or config.late_fee
    if config.plain and config.margin and not more:
        return _shortest(config)
    return "\n".join(
        [
            "Read the inbox, add each task that is yours to do, then complete them all in the best "
            "order.",
            text.EDITING,
            f"Reading: {' '.join(_reading(config))}",
            f"Doing: {' '.join(_doing(config, live))}",
            _scoring(config),
        ]
    )


def _shortest(config: LiveConfig) -> str:
    return (
        "Add only your own tasks (title, deadline), then complete them in the least late order. "
        f"Score = {config.margin} / ({config.margin} + 2 x avoidable days late) x share of "
        f"fields right{_power(config)}; {PASS_SCORE} passes. Missing or extra tasks keep it under "
        f"{FLAWED_PLAN_CEILING}."
    )


def _reading(config: LiveConfig) -> list[str]:
    if config.naming == "quoted":
        said = ["titles are in quotes, but some quotes are not tasks of yours."]
    else:
        said = [
            'title each task by its subject, such as "Sales report"; any title with those two '
            "words counts. Not every task mentioned is yours."
        ]
    said.append(
        "A later message overrides an earlier one, and moves of a deadline add up. Relative dates "
        "count from the day the message was sent. Weeks run Monday to Sunday."
    )
    if config.events:
        said.append(
            '"The Friday after" or "before" a day is never that day itself. A deadline given by an '
            "event moves as many days as the event does. It still does after it has been made some "
            "days earlier or later, but not once a new deadline replaces it."
        )
    if config.bulk:
        said.append(
            "A change to many tasks covers those that are yours and have a deadline when it is "
            'sent. A sender\'s tasks ("my tasks") are those that the sender gave you.'
        )
    if config.withdrawals:
        said.append("A withdrawn message is that sender's previous one, and changes nothing.")
    if config.conditions:
        said.append(
            "A change that needs someone's agreement counts only from the message that confirms "
            "it, and moves the deadline as it then stands. A condition on an event's date is "
            "judged once, when it is sent."
        )
    said.append(
        "A task is High if much is at stake, Low if little is, else Normal. Its prerequisites are "
        "just those that the messages state, completed or not."
    )
    return said


def _doing(config: LiveConfig, live: bool) -> list[str]:
    fee = f", and each late task a further {config.late_fee}" if config.late_fee else ""
    said = [
        "completing a task moves the clock by the days it takes; weekends count. Each day late "
        f"costs 1 (Low), 2 (Normal) or 4 (High){fee}. Keep the total low."
    ]
    if config.priced:
        said.append(
            "A task of n days begun on day d ends on day d + n; the next can begin then. A rate "
            "card belongs to the task that its message introduces, and never changes. That task "
            "also costs the rate of the week in which it ends: rates of 5 0 8 mean 5 in the 7 days "
            "that begin on the rates' date, 0 in the next 7, then 8. Any later week costs "
            f"{TOP_PRICE}. If you choose it before its start date, the clock waits. The tasks with "
            "rate cards that one sender gave you form a project. After one of them, any task "
            f"outside that project begins {text.days(SWITCH_DAYS)} later; this switch can happen "
            "during a wait."
        )
    if live:
        reach = (
            "The best known order does the tasks without rate cards first, by which time all "
            "the news has arrived. It then meets the deadline of every task with a rate card."
            if config.priced
            else "Planning exactly on what you know so far always reaches the best known cost."
        )
        said.append(
            "New messages arrive as News when the clock moves. Add, update and delete to match "
            f"them. They change nothing about a task already completed. {reach}"
        )
    return said


def _scoring(config: LiveConfig) -> str:
    timeliness = text.RANDOM_SCALE
    if margin := config.margin:
        timeliness = (
            f"Timeliness is 1 at or under the best known order's cost R, else {margin} / "
            f"({margin} + cost - R)."
        )
    as_if = "finished last"
    if config.priced:
        as_if += f", after every possible wait and switch, with any rate at {TOP_PRICE}"
    factors = ("timeliness", "completeness", "capture")
    return (
        f"{text.scoring(*factors, timeliness=timeliness, as_if=as_if)} "
        f"{text.completeness('(real + made-up tasks)')} An entry that is not your work is made up, "
        "whether you complete it (1 day) or leave it on the list. Capture is the share of "
        "priority, deadline and depends_on fields that match the messages when you complete a task"
        f"{_power(config)}."
    )


def _power(config: LiveConfig) -> str:
    return f", to the power {config.strictness}" if config.strictness > 1 else ""

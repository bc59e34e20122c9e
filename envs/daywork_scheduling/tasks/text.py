"""All that a player reads."""

from collections.abc import Callable, Sequence
from itertools import groupby

from daywork_scheduling.tasks import scoring
from daywork_scheduling.world.problem import DAY, HOUR, Shift, by_start, hours
from daywork_scheduling.world.roster import Handover, Roster
from daywork_scheduling.world.state import EmployeeRow, Violation

ACTIONS = (
    "Actions: assign or remove (employee_id, shift_id); swap (employee_id, target_employee_id) "
    "exchanges all their shifts, or with shift_id hands over just that one; noop shows the board; "
)
HANDOVER_ACTION = "swap (employee_id, target_employee_id, shift_id) hands a shift over; "
# In the order of `scoring.Breakdown`.
PART_NAMES = ("coverage", "fairness", "rule keeping", "demand", "preference")


def rules(roster: Roster, grading: scoring.Grading) -> str:
    return (
        "Give every shift to an employee and break no rule: that scores 1 and ends the episode.\n"
        f"{rule_list(roster)}\n{ACTIONS}submit ends.\n"
        f"{_score_rule(grading)} {_part_rules(roster)}"
    )


def _score_rule(grading: scoring.Grading) -> str:
    weights = zip(scoring.PERCENT_WEIGHTS, PART_NAMES, strict=True)
    rule = "Score: " + " + ".join(f"{weight}% {name}" for weight, name in weights)
    if grading.coverage_power:
        rule += f", times coverage^{grading.coverage_power}"
    if grading.gated:
        return (
            f"{rule}; but {scoring.GATE_FACTOR} x the lowest of the first four if that is under "
            f"{scoring.GATE}."
        )
    return f"{rule}, times {scoring.HARD_FACTOR} per hard breach."


def _part_rules(roster: Roster) -> str:
    fairness = soft = ""
    preference = "coverage"
    if "S1" in roster.rules:
        fairness = f"^2/(1 + (hours past S1)/{hours(scoring.HALVING_SPREAD)})"
    if "S2" in roster.rules:
        preference = "coverage less a shift per S2 breach"
        breach = "S2-S4" if "S3" in roster.rules else "S2"
        soft = f" less {scoring.SOFT_COST} shift per {breach} breach"
    return (
        "Coverage is the share of shifts held with no hard breach; demand weights it by demand; "
        f"fairness is coverage{fairness}; preference is {preference}; rule keeping is "
        f"coverage{soft}, times {scoring.HARD_FACTOR} per hard breach."
    )


def disrupted_rules(roster: Roster, fewest: int, disruptions: int) -> str:
    most = fewest + roster.problem.max_spread
    return (
        f"A published roster meets {disruptions} disruptions, one at a time. Repair each so that "
        "every shift is held and no rule is broken, with as few changes as you can. A change is "
        "an assignment that the published roster did not have.\n"
        f"Damage is {scoring.UNCOVERED_DAMAGE} for each shift that is open or breaks a hard rule, "
        f"{scoring.SOFT_DAMAGE} for each breach of S2 to S4, and while S1 is broken "
        f"{scoring.HOUR_DAMAGE} for each hour that someone is outside "
        f"{hours(fewest)}-{hours(most)}h. The score is the share of all damage repaired, less "
        f"{scoring.EXTRA_CHANGE_COST} for each change beyond the fewest needed.\n"
        f"{rule_list(roster)}\n"
        f"{ACTIONS}submit brings the next disruption, or ends after the last."
    )


def rule_list(roster: Roster) -> str:
    lines = []
    for title, hard in (("Hard", True), ("Soft", False)):
        stated = [f"{r.id} {r.statement()}" for r in roster.rules.values() if r.hard == hard]
        if stated:
            lines.append(f"{title} rules: {'; '.join(stated)}.")
    return "\n".join(lines)


def board(roster: Roster, more: Callable[[EmployeeRow], Sequence[str]] = lambda row: ()) -> str:
    """`more` gives further facts about an employee."""
    lines = ["Staff:", *(_employee(roster, row, more(row)) for row in roster.rows)]
    lines.append("Shifts (id, time, length, skill, demand, holder if any):")
    day_names = roster.problem.calendar.names
    in_order = sorted(roster.shifts, key=by_start)
    for (day, period), shifts in groupby(in_order, key=lambda shift: (shift.day, shift.period)):
        lines.append(f"{day_names[day]} {period}")
        lines += [_shift(roster, shift) for shift in shifts]
    return "\n".join(lines + broken(roster))


def broken(roster: Roster) -> list[str]:
    lines = [f"{each.rule.id} {each}" for each in roster.listed_violations()]
    if unlisted := len(roster.violations) - len(lines):
        lines.append(f"and {unlisted} more")
    return ["Broken:", *lines] if lines else []


def _employee(roster: Roster, row: EmployeeRow, more: Sequence[str]) -> str:
    employee = row.employee
    facts = [f"{employee.id} {' '.join(employee.skills)}"]
    if "S2" in roster.rules and employee.preferred_period:
        facts.append(f"prefers {employee.preferred_period}")
    if 0 in employee.availability:
        facts.append(f"off {' '.join(roster.problem.calendar.days_off(employee))}")
    if "H3" in roster.rules:
        facts.append(f"max {hours(employee.max_week_minutes)}h")
    facts += more
    if row.minutes:
        facts.append(f"has {hours(row.minutes)}h")
    return ", ".join(facts)


def _shift(roster: Roster, shift: Shift) -> str:
    start, end = shift.on_the_clock
    line = (
        f"{shift.id} {_clock(start)}-{_clock(end, end=True)} {hours(shift.minutes)}h "
        f"{shift.skill_text or 'any'} {shift.demand}"
    )
    if shift.headcount != 1:
        line += f" needs {shift.headcount}"
    for row in roster.holders.get(shift, ()):
        line += f" {row.employee.id}"
    return line


def _clock(time: int, end: bool = False) -> str:
    hour, minute = divmod(time % DAY or end * DAY, HOUR)
    return f"{hour}:{minute:02}" if minute else str(hour)


def handed_over(handovers: Sequence[Handover]) -> str:
    shift, giver, taker = handovers[0]
    if taker and not giver:
        return f"{taker.employee.id} takes {shift.id}, has {hours(taker.minutes)}h."
    if giver and not taker:
        return f"{giver.employee.id} drops {shift.id}, has {hours(giver.minutes)}h."
    sentences = []
    for row in filter(None, (taker, giver)):
        taken = " ".join(each.shift.id for each in handovers if each.taker is row)
        takes = f" takes {taken}," if taken else ""
        sentences.append(f"{row.employee.id}{takes} has {hours(row.minutes)}h.")
    return " ".join(sentences)


def rule_changes(added: list[Violation], removed: list[Violation], moved: Shift | None) -> str:
    """Names each violation by its rule, and by its shifts other than the one just moved."""
    said = ""
    for verb, violations in (("Breaks", added), ("Clears", removed)):
        if violations:
            said += f" {verb} {', '.join([_mention(each, moved) for each in violations])}."
    return said


def _mention(violation: Violation, moved: Shift | None) -> str:
    rule = violation.rule
    others = rule.names_shifts and [shift.id for shift in violation.shifts if shift is not moved]
    return f"{rule.id} ({' '.join(others)})" if others else rule.id


def sick_call(roster: Roster, row: EmployeeRow, day: int) -> str:
    said = f"{row.employee.id} calls in sick and is off on {roster.problem.calendar.names[day]}"
    held = " ".join(shift.id for shift in sorted(row.days.get(day, ()), key=by_start))
    return f"{said}, but still holds {held}." if held else f"{said}."


def extra_shift(roster: Roster, shift: Shift) -> str:
    day = roster.problem.calendar.names[shift.day]
    return f"An extra shift on {day} {shift.period}: {_shift(roster, shift)}."


def summary(roster: Roster) -> str:
    soft = len(roster.violations) - roster.hard_count
    return (
        f"{roster.covered_places} of {roster.places} shifts covered, with {roster.hard_count} hard "
        f"and {soft} soft violations."
    )

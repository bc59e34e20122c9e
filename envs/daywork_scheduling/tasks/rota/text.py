"""All that a player of `task_rota` reads."""

from collections.abc import Sequence

from daywork_scheduling.models import Rota, RotaPerson
from daywork_scheduling.tasks.rota.score import LEGAL_SCORE, STEEPNESS
from daywork_scheduling.tasks.rota.sheet import NIGHT, OFF, Sheet, cost_of
from daywork_scheduling.world.problem import WEEK, Shift, calendar_from_monday, hours

# A step names this many faults of a line, and of the cover. The board names them all.
MOST_TOLD = 6


def rules(rota: Rota) -> str:
    shifts = ", ".join(f"{kind} ({length}h)" for kind, length in rota.shift_hours.items())
    weeks = " Spaces between weeks are allowed." if rota.days > WEEK else ""
    return (
        f"Write the cheapest legal rota for {rota.days} days. Its cost is the sum of the prices "
        "of the shifts worked.\n"
        f"set_row (employee_id, pattern) writes or replaces a person's line. A pattern has "
        f"{rota.days} characters, one a day: {shifts} or {OFF} for no shift.{weeks} "
        "noop shows the board; submit gives up.\n"
        f"Legal means: {'; '.join(_limits(rota))}.\n"
        "The first legal rota ends the episode, so make it cheap. It scores "
        f"{LEGAL_SCORE} + {1 - LEGAL_SCORE} x (par/cost)^{STEEPNESS}, at most 1; par is the hidden "
        f"cost of a good rota. Any other scores {LEGAL_SCORE / 2} x (places filled + places "
        "filled legally)/(places + people over cover)."
    )


def _limits(rota: Rota) -> list[str]:
    people = rota.people
    total = (
        "exactly their" if people[0].min_hours == people[0].max_hours else "within their range of"
    )
    limits = [
        "each shift has exactly the people it needs",
        f"each person works {total} total hours",
    ]
    if any(len(person.prices) < len(rota.shift_hours) for person in people):
        limits.append("nobody works a type of shift that they have no prices for")
    if any(None in prices for person in people for prices in person.prices.values()):
        limits.append("nobody works on a day that their prices mark with -")
    for kind, later in rota.not_followed_by.items():
        limits.append(f"nobody works {' or '.join(later)} on the day after their {kind}")
    if runs := rota.runs:
        limits.append(f"nobody works more than {runs.max_run} days in a row")
        limits.append(
            f"each run of working days (of any shifts) is at least {runs.min_run} long and each "
            f"run of days with no shift at least {runs.min_days_off}, unless the run includes "
            f"day 1 or day {rota.days}"
        )
    if any(person.max_nights for person in people):
        limits.append(f"nobody works more {NIGHT} shifts than their max")
    if any(person.max_weekends is not None for person in people):
        weekends = calendar_from_monday(rota.days).weekends()
        days = ", ".join("-".join(str(day + 1) for day in each) for each in weekends)
        limits.append(
            f"nobody works more weekends than their max, if they have one (weekends are days "
            f"{days}; a shift on either day counts)"
        )
    return limits


def board(sheet: Sheet) -> str:
    rota = sheet.rota
    lines = [f"Each row has one entry a day, with | after every {WEEK} days."] * (rota.days > WEEK)
    lines += [f"Day {_by_day(range(1, rota.days + 1))}", "People needed:"]
    lines += [f"{kind} {_by_day(needed)}" for kind, needed in rota.cover.items()]
    lines.append("Staff and their prices:")
    for index, person in enumerate(rota.people):
        lines.append(_terms(person))
        lines += [f"{kind} {_by_day(prices)}" for kind, prices in person.prices.items()]
        if index in sheet.lines:
            lines.append(f"has {in_weeks(sheet.lines[index])}")
    if sheet.lines:
        lines += [f"{fault}." for _, faults in sorted(sheet.faults.items()) for fault in faults]
        lines += [f"{miscover(sheet, shift)}." for shift in sheet.miscovered()]
        lines.append(f"Cost {sheet.cost}.")
    return "\n".join(lines)


def _terms(person: RotaPerson) -> str:
    total = "-".join(map(str, dict.fromkeys((person.min_hours, person.max_hours))))
    terms = [f"{person.id} {total}h"]
    if person.max_nights:
        terms.append(f"max {person.max_nights} {NIGHT}")
    if person.max_weekends is not None:
        terms.append(f"max {person.max_weekends} weekend{'s' * (person.max_weekends != 1)}")
    return ", ".join(terms)


def _by_day(values: Sequence[int | None]) -> str:
    cells = ["-" if value is None else str(value) for value in values]
    return " | ".join(" ".join(cells[day : day + WEEK]) for day in range(0, len(cells), WEEK))


def in_weeks(line: str) -> str:
    return " ".join(line[day : day + WEEK] for day in range(0, len(line), WEEK))


def miscover(sheet: Sheet, shift: Shift) -> str:
    return f"{shift.id} has {shift.headcount + sheet.spare(shift)}, needs {shift.headcount}"


def written(sheet: Sheet, index: int) -> str:
    person, row = sheet.rota.people[index], sheet.roster.rows[index]
    said = f"{person.id} works {hours(row.minutes)}h for {cost_of(person, sheet.lines[index])}."
    if faults := sheet.faults[index]:
        said += f" Broken: {_some([str(each) for each in faults[:MOST_TOLD]], len(faults))}."
    if len(sheet.lines) == len(sheet.rota.people) and not sheet.is_legal:
        if wrong := sheet.miscovered():
            told = [miscover(sheet, shift) for shift in wrong[:MOST_TOLD]]
            said += f" Cover: {_some(told, len(wrong))}."
        if others := [n for n, faults in sorted(sheet.faults.items()) if faults and n != index]:
            told = [sheet.rota.people[n].id for n in others[:MOST_TOLD]]
            said += f" Still broken: {_some(told, len(others))}."
    return said


def _some(told: list[str], total: int) -> str:
    return "; ".join(told) + (f"; and {total - len(told)} more" if total > len(told) else "")


def summary(sheet: Sheet) -> str:
    if sheet.is_legal:
        return f"A legal rota at a cost of {sheet.cost}."
    return (
        f"Not a legal rota: {sheet.roster.covered_places} of {sheet.roster.places} places filled "
        f"legally, {sheet.surplus} over cover."
    )

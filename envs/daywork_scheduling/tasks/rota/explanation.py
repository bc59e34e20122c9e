"""Why a rota got its score, once par may be shown."""

from collections.abc import Iterator

from daywork.core.explanation import shown
from daywork.core.game import Mistake
from daywork_scheduling.tasks.rota import text
from daywork_scheduling.tasks.rota.score import LEGAL_SCORE, STEEPNESS, score
from daywork_scheduling.tasks.rota.sheet import Sheet, cost_of


def score_sum(sheet: Sheet, par: int) -> Iterator[str]:
    roster, cost, result = sheet.roster, sheet.cost, shown(score(sheet, par), 3)
    if not sheet.is_legal:
        yield (
            f"The rota is not legal, so its prices do not count. Of {roster.places} places, "
            f"{sheet.filled} are filled, {roster.covered_places} of them by a shift that breaks "
            f"no rule, with {sheet.surplus} over cover: {LEGAL_SCORE} x ({sheet.filled} + "
            f"{roster.covered_places}) / (2 x ({roster.places} + {sheet.surplus})) = {result}."
        )
        yield f"Par, the cost of one legal rota, is {par}."
    elif cost <= par:
        yield f"The rota is legal and costs {cost}, no more than the par of {par}."
    else:
        yield (
            f"The rota is legal and costs {cost}, {cost / par - 1:.1%} over the par of {par}: "
            f"{LEGAL_SCORE} + {1 - LEGAL_SCORE} x ({par} / {cost})^{STEEPNESS} = {result}."
        )


def mistakes(sheet: Sheet, planted: list[str]) -> Iterator[Mistake]:
    people = sheet.rota.people
    if sheet.is_legal:
        yield from _dear_lines(sheet, planted)
        return
    for index, (person, line) in enumerate(zip(people, planted, strict=True)):
        right = f"In the rota at par their line is {text.in_weeks(line)}"
        if index not in sheet.lines:
            yield Mistake("no line", f"{person.id} was given no line. {right}", (person.id,))
        for fault in sheet.faults.get(index, ()):
            yield Mistake(fault.rule.name.replace("_", " "), f"{fault}. {right}", (person.id,))
    for shift in sheet.miscovered():
        kind = "too many on a shift" if sheet.spare(shift) > 0 else "shift short of cover"
        yield Mistake(kind, f"{text.miscover(sheet, shift)}.", (shift.id,))


def _dear_lines(sheet: Sheet, planted: list[str]) -> Iterator[Mistake]:
    costs = [
        (cost_of(person, sheet.lines.get(index, "")), cost_of(person, line), person.id, line)
        for index, (person, line) in enumerate(zip(sheet.rota.people, planted, strict=True))
    ]
    for cost, at_par, who, line in sorted(costs, key=lambda each: each[1] - each[0]):
        if cost > at_par:
            said = f"{who}'s line costs {cost}. In the rota at par it costs {at_par}"
            yield Mistake("dear line", f"{said}: {text.in_weeks(line)}", (who,))

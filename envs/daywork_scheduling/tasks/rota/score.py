"""The score of a rota.

Par enters only the score of a legal rota, which ends the episode, so no running score reveals it.
"""

from daywork_scheduling.tasks.rota.sheet import Sheet

# Every legal rota scores more than this, and no other does.
LEGAL_SCORE = 0.1
# Puts a cost 10% over par at about a half.
STEEPNESS = 8


def figures(sheet: Sheet, par: int) -> dict[str, float]:
    if sheet.is_legal:
        return {"cost": sheet.cost, "par": par}
    return {
        "places": sheet.roster.places,
        "places_filled": sheet.filled,
        "places_filled_legally": sheet.roster.covered_places,
        "people_over_cover": sheet.surplus,
    }


def score(sheet: Sheet, par: int) -> float:
    if sheet.is_legal:
        nearness = par / max(par, sheet.cost)
        return LEGAL_SCORE + (1 - LEGAL_SCORE) * nearness**STEEPNESS
    roster = sheet.roster
    progress = (sheet.filled + roster.covered_places) / (2 * (roster.places + sheet.surplus))
    return LEGAL_SCORE * progress

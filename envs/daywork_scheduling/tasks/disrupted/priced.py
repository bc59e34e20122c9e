"""One episode of repairing a roster at the least cost.

Par enters only the score of a full repair, which ends the episode, so no running score reveals it.
"""

from collections.abc import Iterator
from typing import Any

from daywork.core.explanation import shown
from daywork.core.game import Mistake
from daywork_scheduling.tasks.disrupted.at_once import AtOnceGame
from daywork_scheduling.tasks.disrupted.prices import Prices, cost_of, price_of
from daywork_scheduling.tasks.game import TaskSettings
from daywork_scheduling.world.problem import WEEK, Assignment
from daywork_scheduling.world.roster import Handover, Roster

# Every full repair scores more than this, and nothing else does.
REPAIRED_SCORE = 0.2
STEEPNESS = 8


class PricedGame(AtOnceGame):
    def __init__(
        self, settings: TaskSettings, roster: Roster, repair: list[Assignment], prices: Prices
    ) -> None:
        super().__init__(settings, roster, repair)
        self._prices = prices
        self._par = cost_of(prices, roster.problem, repair)
        self._cost = cost_of(prices, roster.problem, roster.assignments())

    def _score_rule(self) -> str:
        return (
            "The cost is the sum, over all shifts, moved or not, of the holder's price for that "
            "shift's skill and day. Any shift may move, and changes are not counted.\n"
            "The first roster with no fault ends the episode, so make your savings before you "
            f"clear the last fault. It scores {REPAIRED_SCORE} + {1 - REPAIRED_SCORE} x "
            f"(par/cost)^{STEEPNESS}, at most 1; par is the hidden cost of a very cheap repair. "
            f"Any other scores {REPAIRED_SCORE} x {self._share_rule()}, or 0 with more faults "
            "than at the start."
        )

    def _standing(self) -> str:
        first, *_, last = self.roster.problem.calendar.names * 2
        lines = [f"\nPrices (person, skill, one a day from {first} to {last}; - is a day off):"]
        for person, skills in self._prices.items():
            for skill, prices in skills.items():
                cells = [str(price or "-") for price in prices]
                weeks = (" ".join(cells[day : day + WEEK]) for day in range(0, len(cells), WEEK))
                lines.append(f"{person} {skill} {' | '.join(weeks)}")
        return "\n".join([*lines, f"Cost {self._cost}."])

    def fields(self) -> dict[str, Any]:
        return super().fields() | {"prices": self._prices, "objective": self._cost}

    def _moved(self, handovers: list[Handover]) -> None:
        super()._moved(handovers)
        for shift, giver, taker in handovers:
            if taker:
                self._cost += price_of(self._prices, taker.employee.id, shift)
            if giver:
                self._cost -= price_of(self._prices, giver.employee.id, shift)

    def _grade(self) -> None:
        super()._grade()
        self.finished = not self._faults()

    def _score(self) -> float:
        if self._faults():
            return REPAIRED_SCORE * self._share()
        nearness = self._par / max(self._par, self._cost)
        return REPAIRED_SCORE + (1 - REPAIRED_SCORE) * nearness**STEEPNESS

    def _figures(self) -> dict[str, float]:
        return self._fault_figures() if self._faults() else {"cost": self._cost, "par": self._par}

    def _summary(self) -> str:
        return f"{super()._summary()} The cost is {self._cost}, and par is {self._par}."

    def _score_sum(self) -> str:
        if faults := self._faults():
            return (
                f"The roster is not repaired, so the score is {REPAIRED_SCORE} x (1 - {faults} "
                f"faults left / {self._faults_at_start}, at least 0)^{self._power}: "
                f"{shown(self.score, 3)}."
            )
        return (
            f"The roster is repaired, so the score is {REPAIRED_SCORE} + {1 - REPAIRED_SCORE} x "
            f"(par {self._par} / cost {self._cost})^{STEEPNESS}, at most 1: {shown(self.score, 3)}."
        )

    def _waste(self) -> Iterator[Mistake]:
        if self._faults():
            return
        over = {}
        for employee, shift in self.solution():
            holder, planted = self.roster.holders[shift][0], self.roster.rows[employee]
            paid, known = (price_of(self._prices, r.employee.id, shift) for r in (holder, planted))
            if paid > known:
                over[shift.id] = paid - known
        dearest = sorted(over, key=lambda each: -over[each])[:5]
        yield Mistake(
            "cost over par",
            f"The repair costs {self._cost - self._par} more than the known one. It pays most over "
            f"it for {', '.join(f'{each} (+{over[each]})' for each in dearest)}.",
            dearest,
        )

"""One episode of repairing a published roster."""

from collections.abc import Iterator
from typing import Any

from daywork.core.game import Mistake, Move
from daywork_scheduling.tasks import scoring, text
from daywork_scheduling.tasks.disrupted import explanation
from daywork_scheduling.tasks.disrupted.changes import Changes
from daywork_scheduling.tasks.disrupted.generator import Disruption
from daywork_scheduling.tasks.explanation import Answers
from daywork_scheduling.tasks.game import RosterGame, TaskSettings
from daywork_scheduling.tasks.rewards import DenseRewards
from daywork_scheduling.world.problem import Assignment
from daywork_scheduling.world.roster import Handover, Roster


class DisruptedGame(RosterGame):
    def __init__(self, settings: TaskSettings, roster: Roster, to_come: list[Disruption]) -> None:
        super().__init__(roster, settings, solution=[])
        self._rewards = DenseRewards(set(), floored=True)
        self._changes = Changes(roster)
        self._fewest_minutes = roster.fewest_minutes
        self._to_come = to_come
        self._arrived: list[Disruption] = []
        self._repaired = self._damage = 0.0
        self._total_damage = sum(each.damage for each in to_come)
        self._damage_dealt = 0.0
        # What was repaired before the latest disruption, and the damage just after it.
        self._kept = self._damage_then = 0.0
        self._changes_needed = 0
        self._first_news = self._disrupt()

    def solution(self) -> list[Assignment]:
        holders = dict(self._changes.published)
        for disruption in self._arrived:
            holders |= {s: taker.employee.index for s, _, taker in disruption.repair if taker}
        return [(employee, shift) for shift, employee in holders.items()]

    def rules(self) -> str:
        return f"{super().rules()}\n{self._first_news}"

    def _rules(self) -> str:
        count = len(self._arrived) + len(self._to_come)
        return text.disrupted_rules(self.roster, self._fewest_minutes, count)

    def board(self) -> str:
        return f"{super().board()}\n{self._standing()}"

    def fields(self) -> dict[str, Any]:
        return super().fields() | {"disruptions_left": len(self._to_come)}

    def _submit(self) -> Move:
        if not self._to_come:
            return super()._submit()
        return Move("Submitted.", news=f"{self._disrupt()} {self._standing()}")

    def _disrupt(self) -> str:
        """Bring the next disruption. What it breaks is not charged."""
        self._kept = self._repaired
        disruption = self._to_come.pop(0)
        self._arrived.append(disruption)
        self._damage_dealt += disruption.damage
        self._changes_needed += len(disruption.repair)
        roster, shift, sick = self.roster, disruption.shift, disruption.sick
        if sick:
            roster.set_unavailable(sick, shift.day)
            added, _ = roster.take_changes()
            # Only the published shift pays, or overloading the sick person would earn rewards.
            self._rewards.add_conflicts([each for each in added if shift in each.shifts])
            if self._view:
                self._view.refresh_employee(sick)
            news = text.sick_call(roster, sick, shift.day)
        else:
            roster.add_shift(shift)
            self._reader.add_shift(shift)
            if self._view:
                self._view.add_shift(shift)
            news = text.extra_shift(roster, shift)
        self._damage_then = scoring.damage(roster, self._fewest_minutes)
        self._grade()
        return f"Disruption {len(self._arrived)}: {news}"

    def _moved(self, handovers: list[Handover]) -> None:
        super()._moved(handovers)
        self._changes.follow(handovers)

    def _score(self) -> float:
        damage = self._damage = scoring.damage(self.roster, self._fewest_minutes)
        # A disruption may hit a changed roster harder, but takes away no credit already shown.
        kept = self._kept - max(0.0, damage - self._damage_then)
        self._repaired = max(self._damage_dealt - damage, kept)
        extra = max(0, self._changes.made - self._changes_needed)
        return max(0.0, self._repaired / self._total_damage - scoring.EXTRA_CHANGE_COST * extra)

    def _repairs(self) -> explanation.Repairs:
        return explanation.Repairs(
            self._repaired, self._total_damage, self._changes.made, self._changes_needed
        )

    def _figures(self) -> dict[str, float]:
        return self._repairs()._asdict()

    def explain_score(self) -> Iterator[str]:
        roster, repairs = self.roster, self._repairs()
        yield explanation.score_sum(repairs, self.score)
        if self.score < 1:
            yield from explanation.damage_left(
                roster, self._fewest_minutes, self._damage, repairs, self._to_come
            )
            yield from explanation.other_repairs(roster, self._arrived)

    def _mistakes(self) -> Iterator[Mistake]:
        roster, arrived = self.roster, self._arrived
        answers = Answers(roster, self.solution)
        yield from explanation.unrepaired(roster, arrived, self._to_come)
        yield from explanation.side_effects(roster, self._fewest_minutes, arrived, answers)
        if self._changes.made > self._changes_needed:
            needless = [
                shift.id
                for shift in roster.shifts
                for row in roster.holders.get(shift, ())
                if row.employee.index != self._changes.published.get(shift)
                and row.employee.id != answers.holders[shift]
            ]
            yield explanation.extra_changes(self._repairs(), needless)

    def _standing(self) -> str:
        return (
            f"Changes made: {self._changes.made}; needed so far: {self._changes_needed}. "
            f"Disruptions to come: {len(self._to_come)}."
        )

    def _summary(self) -> str:
        return f"{super()._summary()} {self._standing()}"

"""The dense reward.

Every part can be taken back, so an episode's sum depends on the roster it ends with and on the
conflicts cleared, and no cycle of moves earns.
"""

from daywork_scheduling.tasks.scoring import Breakdown
from daywork_scheduling.world.state import Key, Violation

COVERAGE_REWARD, DEMAND_REWARD, FAIRNESS_REWARD = 0.15, 0.05, 0.03
VIOLATION_REWARD, RESOLUTION_REWARD, CONFLICT_REWARD = -0.20, 0.10, 0.10
REPAIR_REWARD = -VIOLATION_REWARD - RESOLUTION_REWARD


class DenseRewards:
    def __init__(self, starting_conflicts: set[Key], *, floored: bool = False) -> None:
        self._floored = floored
        # Standing hard violations that the task made, and those that the player was charged for.
        self._given = set(starting_conflicts)
        self._charged: set[Key] = set()
        self._conflict_reward = CONFLICT_REWARD if starting_conflicts else 0.0
        self._cleared = 0
        self._credited = self._deferred = 0.0
        # The sum so far of the three parts that follow the breakdown, and what holds it at 0.
        self._progress = self._floor = 0.0

    def add_conflicts(self, violations: list[Violation]) -> None:
        """These came from a disruption, and clearing them is to be paid."""
        self._given.update(each.key for each in violations if each.rule.hard)

    def of_move(
        self,
        before: Breakdown,
        after: Breakdown,
        score: float,
        added: list[Violation],
        removed: list[Violation],
    ) -> dict[str, float]:
        rewards = {
            "shift_covered": COVERAGE_REWARD * (after.coverage_score - before.coverage_score),
            "demand_signal": DEMAND_REWARD * (after.demand_score - before.demand_score),
            "fairness": FAIRNESS_REWARD * (after.fairness_score - before.fairness_score),
        }
        # A repair's first handover can leave hours less even, yet must not earn less than quitting.
        self._progress += sum(rewards.values())
        floor = round(-self._progress, 9) if self._floored and self._progress < 0 else 0.0
        if floor != self._floor:
            rewards["floor"], self._floor = floor - self._floor, floor
        repaired = 0
        if removed:
            gone = {each.key for each in removed}
            repaired = len(gone & self._charged)
            self._cleared += len(gone & self._given)
            self._charged -= gone
            self._given -= gone
        if repaired or self._cleared:
            # Dropping a given conflict takes no skill, so it is paid as far as the score rises.
            credit = self._cleared * score - self._credited
            self._credited = self._cleared * score
            rewards["constraint_resolved"] = RESOLUTION_REWARD * (repaired + credit)
            rewards["conflict_resolved"] = self._conflict_reward * credit
            rewards["slip_repaired"] = REPAIR_REWARD * repaired
        if added:
            new = [each.key for each in added if each.rule.hard]
            self._charged.update(new)
            rewards["constraint_violated"] = VIOLATION_REWARD * len(new)
        # A loss past -1 is put off to the next move. Dropping it would let break-and-undo earn.
        owed = self._deferred
        self._deferred = max(0.0, owed - sum(rewards.values()) - 1)
        if owed != self._deferred:
            rewards["deferred"] = self._deferred - owed
        return rewards

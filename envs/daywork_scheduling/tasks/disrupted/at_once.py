"""One episode of repairing a published roster after several sick calls at once."""

from collections.abc import Iterator

from daywork.core.explanation import shown
from daywork.core.game import Mistake
from daywork_scheduling.tasks import text
from daywork_scheduling.tasks.disrupted.changes import Changes
from daywork_scheduling.tasks.explanation import KINDS, OPEN, Answers, Told, of_kind, violations
from daywork_scheduling.tasks.game import RosterGame, TaskSettings
from daywork_scheduling.tasks.rewards import DenseRewards
from daywork_scheduling.tasks.scoring import EXTRA_CHANGE_COST
from daywork_scheduling.world.problem import Assignment, hours
from daywork_scheduling.world.roster import Handover, Roster
from daywork_scheduling.world.state import EmployeeRow

# Half the faults go by piling the sick calls on a few people, so a part must earn little.
SHARE_POWER = 4


class AtOnceGame(RosterGame):
    def __init__(self, settings: TaskSettings, roster: Roster, repair: list[Assignment]) -> None:
        super().__init__(roster, settings, repair)
        self._rewards = DenseRewards(set(), floored=True)
        self._rewards.add_conflicts(list(roster.violations.values()))
        self._changes = Changes(roster)
        self._changes_needed = sum(self._changes.published[s] != e for e, s in repair)
        # What everyone must work, where S1 applies.
        self._minutes = roster.most_minutes if "S1" in roster.rules else None
        self._power = SHARE_POWER if self._minutes else 1
        self._faults_at_start = self._faults()

    def _rules(self) -> str:
        roster, faults = self.roster, "a shift that is open or breaks a hard rule"
        rules = text.rule_list(roster)
        if self._minutes:
            exact = f"exactly {hours(self._minutes)}h"
            rules = rules.replace(roster.rules["S1"].statement(), f"everyone works {exact} in all")
            faults += f"; a person whose hours are not {exact}, leaving out such shifts"
        if soft := [rule for rule in ("S2", "S3", "S4") if rule in roster.rules]:
            faults += f"; each breach of {', '.join(soft)}"
        return (
            f"Some staff are off sick. Repair the roster.\n{rules}\n"
            f"A fault is {faults}. {self._score_rule()}\n"
            f"{text.ACTIONS if self._minutes else text.HANDOVER_ACTION}submit ends."
        )

    def _share_rule(self) -> str:
        share = f"1 - faults left/{self._faults_at_start}"
        return f"({share})^{self._power}" if self._minutes else share

    def _score_rule(self) -> str:
        score = self._share_rule()
        if self._changes_needed < len(self.roster.shifts):
            score += (
                f", less {EXTRA_CHANGE_COST} for each change beyond {self._changes_needed}. A "
                "change is a shift whose holder is not the one it had at the start"
            )
        return f"Score: {score}."

    def board(self) -> str:
        return super().board() + self._standing()

    def _standing(self) -> str:
        made = self._changes.made
        return f"\nChanges made: {made}." if made else ""

    def _moved(self, handovers: list[Handover]) -> None:
        super()._moved(handovers)
        self._changes.follow(handovers)

    def _faults(self) -> int:
        roster = self.roster
        uncovered = roster.places - roster.covered_places
        return uncovered + roster.personal_soft_count() + self._staff_off_hours()

    def _staff_off_hours(self) -> int:
        roster, wanted = self.roster, self._minutes
        if wanted is None:
            return 0
        count = len(roster.rows) - roster.workloads.get(wanted, 0)
        for row in roster.illegal_rows:
            count += (row.minutes == wanted) - (row.legal_minutes == wanted)
        return count

    def _extra_changes(self) -> int:
        return max(0, self._changes.made - self._changes_needed)

    def _share(self) -> float:
        return max(0.0, 1 - self._faults() / self._faults_at_start) ** self._power

    def _score(self) -> float:
        return max(0.0, self._share() - EXTRA_CHANGE_COST * self._extra_changes())

    def _fault_figures(self) -> dict[str, float]:
        return {
            "faults_left": self._faults(),
            "faults_at_start": self._faults_at_start,
            "power": self._power,
        }

    def _figures(self) -> dict[str, float]:
        changes = {"changes_made": self._changes.made, "changes_needed": self._changes_needed}
        return self._fault_figures() | changes

    def _score_sum(self) -> str:
        return (
            f"The score is (1 - {self._faults()} faults left / {self._faults_at_start})"
            f"^{self._power}, less {EXTRA_CHANGE_COST} x {self._extra_changes()} extra changes "
            f"({self._changes.made} made, {self._changes_needed} in the known repair), and at "
            f"least 0: {shown(self.score, 3)}."
        )

    def explain_score(self) -> Iterator[str]:
        roster = self.roster
        yield self._score_sum()
        if self._faults():
            yield (
                f"The faults left are {roster.places - roster.covered_places} uncovered shifts, "
                f"{self._staff_off_hours()} staff with the wrong hours and "
                f"{roster.personal_soft_count()} other soft breaches."
            )
        if self.score < 1:
            ids, published = [row.employee.id for row in roster.rows], self._changes.published
            moves = [f"{s.id} to {ids[e]}" for e, s in self.solution() if published[s] != e]
            yield f"The known repair gives {', '.join(moves)}."

    def _mistakes(self) -> Iterator[Mistake]:
        roster, wanted = self.roster, self._minutes
        answers = Answers(roster, self.solution)

        def tell(row: EmployeeRow) -> Told:
            covers = f"covers {hours(row.legal_minutes)}h, and should cover {hours(wanted or 0)}h"
            return f"{row.employee.id} {covers} (S1).", (row.employee.id,)

        yield from violations(roster, answers.advice, hard=True)
        yield from of_kind(OPEN, list(filter(roster.is_open, roster.shifts)), answers.open_shift)
        if wanted:
            wrong = [row for row in roster.rows if row.legal_minutes != wanted]
            yield from of_kind(KINDS["S1"], wrong, tell)
        yield from violations(roster, answers.advice, hard=False)
        yield from self._waste()

    def _waste(self) -> Iterator[Mistake]:
        if extra := self._extra_changes():
            yield Mistake(
                "too many changes",
                f"{self._changes.made} changes were made where {self._changes_needed} would do, "
                f"which costs {EXTRA_CHANGE_COST * extra:.2f}.",
            )

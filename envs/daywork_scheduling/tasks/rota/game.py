"""One episode of `task_rota`."""

from collections.abc import Iterable
from typing import Any

from daywork.core.errors import Refusal
from daywork.core.game import Game, Mistake, Move, Setup, Verdict
from daywork_scheduling.models import SchedulingAction
from daywork_scheduling.tasks.full_view import conflict_of
from daywork_scheduling.tasks.rota import explanation, score, text
from daywork_scheduling.tasks.rota.config import RotaConfig
from daywork_scheduling.tasks.rota.generator import generate_rota
from daywork_scheduling.tasks.rota.sheet import OFF, Sheet, cost_of


class RotaGame(Game[SchedulingAction]):
    pays_score = True

    def __init__(self, setup: Setup) -> None:
        config: RotaConfig = setup.config
        rota, self.planted = generate_rota(config, setup.rng)
        self.sheet = Sheet(rota)
        usual_staff = RotaConfig.model_fields["employees"].default
        self.max_steps = setup.task.step_limit(config.employees, usual_staff)
        self._task, self._week_id = setup.task, f"week-{setup.seed}"
        self._par = sum(map(cost_of, rota.people, self.planted))
        self._ids = [person.id for person in rota.people]
        self._shown: dict[str, Any] | None = None

    def rules(self) -> str:
        return f"{text.rules(self.sheet.rota)} Pass mark: {self._task.target_score:g}."

    def board(self) -> str:
        return text.board(self.sheet)

    def fields(self) -> dict[str, Any]:
        sheet = self.sheet
        if self._shown is None:
            self._shown = sheet.rota.model_dump(mode="json")
        faults = [fault for _, found in sorted(sheet.faults.items()) for fault in found]
        return {
            "week_id": self._week_id,
            "rota": self._shown,
            "patterns": {self._ids[index]: line for index, line in sorted(sheet.lines.items())},
            "conflicts": [conflict_of(fault) for fault in faults],
            "objective": sheet.cost,
        }

    def apply(self, action: SchedulingAction) -> Move:
        if action.action_type == "noop":
            return Move("Nothing changed.", shows_board=True)
        if action.action_type == "submit":
            self.finished = True
            return Move("Submitted.")
        ids = self._ids
        if action.employee_id not in ids:
            raise Refusal(f"no employee {action.employee_id!r}; ids run from {ids[0]} to {ids[-1]}")
        index = ids.index(action.employee_id)
        self.sheet.write(index, self._line(action.pattern or ""))
        self.score = score.score(self.sheet, self._par)
        self.finished = self.sheet.is_legal
        return Move(text.written(self.sheet, index))

    def _line(self, pattern: str) -> str:
        rota = self.sheet.rota
        line = "".join(pattern.replace("|", " ").upper().split())
        if strange := set(line) - {OFF, *rota.shift_hours}:
            letters = ", ".join(rota.shift_hours)
            raise Refusal(f"pattern has {min(strange)!r}; use {letters}, or {OFF} for no shift")
        if len(line) != rota.days:
            raise Refusal(f"pattern has {len(line)} days; it must have {rota.days}")
        return line

    def verdict(self) -> Verdict:
        figures = score.figures(self.sheet, self._par)
        par = f" Par is {self._par}." if self.sheet.is_legal else ""
        return Verdict(self._task.passes(self.score), figures, text.summary(self.sheet) + par)

    def explain_score(self) -> Iterable[str]:
        return explanation.score_sum(self.sheet, self._par)

    def explain_mistakes(self) -> Iterable[Mistake]:
        return () if self.score == 1 else explanation.mistakes(self.sheet, self.planted)

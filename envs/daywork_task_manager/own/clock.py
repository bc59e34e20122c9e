"""A caller's problem on the calendar: working days, parts of a day, and when a deadline falls."""

from dataclasses import dataclass
from datetime import date, timedelta

from daywork_task_manager.world.problem import WEEK, Job, PlanProblem
from daywork_task_manager.world.rules import NO_DEADLINE

MINUTES_A_DAY = 8 * 60


@dataclass(frozen=True)
class Clock:
    """Time is counted in ticks of work since the morning of `today`."""

    today: date
    # 0 is Monday.
    weekdays: frozenset[int]
    ticks_a_day: int
    due_at_end_of_day: bool

    def ticks(self, days: float) -> int:
        return max(round(days * self.ticks_a_day), int(days > 0))

    def morning_of(self, day: date) -> int:
        weeks, rest = divmod((day - self.today).days, WEEK)
        worked = weeks * len(self.weekdays) + sum(step < rest for step in self._steps())
        return worked * self.ticks_a_day

    def due(self, deadline: date) -> int:
        is_included = self.due_at_end_of_day and deadline.weekday() in self.weekdays
        return self.morning_of(deadline) + is_included * self.ticks_a_day

    def date_of(self, tick: int) -> date:
        weeks, rest = divmod(tick // self.ticks_a_day, len(self.weekdays))
        offset = weeks * WEEK + self._steps()[rest]
        return self.today + timedelta(min(offset, (date.max - self.today).days))

    def _steps(self) -> list[int]:
        """How many days after `today` each working day of the first week comes."""
        return sorted((weekday - self.today.weekday()) % WEEK for weekday in self.weekdays)


@dataclass(frozen=True, kw_only=True)
class OwnProblem(PlanProblem):
    clock: Clock
    # By title. Ticks cannot tell a Saturday from the Friday before it.
    deadlines: dict[str, date | None]

    def date_of(self, day: int) -> date:
        return self.clock.date_of(day)

    def in_days(self, time: int) -> float:
        whole, rest = divmod(time, self.clock.ticks_a_day)
        return round(time / self.clock.ticks_a_day, 4) if rest else whole

    def deadline(self, job: Job) -> str:
        return str(self.deadlines[job.title] or NO_DEADLINE)

    def dates_of(self, job: Job, end: int) -> tuple[date, date]:
        """When the job is begun and finished, such that finishing on its deadline is on time."""
        if self.clock.due_at_end_of_day:
            last = max(end - 1, job.start)
        else:
            last = end + self.clock.ticks_a_day - 1
        return self.date_of(min(end - job.duration, last)), self.date_of(last)

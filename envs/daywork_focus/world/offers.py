"""A day with more tasks than time, in which each finished task earns points."""

from collections import Counter

from daywork_focus.world.rules import FULL, DayTask, World
from daywork_focus.world.scenario import Scenario

# Load for each open app in a minute of work, and for changing assignment.
OPEN_APP_STRAIN, SWITCH_STRAIN = 20, 120


class OfferWorld(World):
    """`queue` holds the open tasks of the plan, or every open task until there is a plan."""

    def __init__(self, scenario: Scenario) -> None:
        self.mechanisms = scenario.mechanisms
        self.par = sum(day.par for day in scenario.days)
        self.points = self.marked_right = 0
        # By day number, the tasks finished, and the minutes of focus that did nothing.
        self.finished: dict[int, list[DayTask]] = {}
        self.stalled: Counter[int] = Counter()
        super().__init__(scenario)

    @property
    def has_work(self) -> bool:
        return self.minute < self._last_due

    def switch_strain(self, task: DayTask) -> int:
        """What the task's last minute adds for a change of assignment."""
        done = self.finished[self.day_number]
        changes = done and done[-1].terms.group != task.terms.group
        return SWITCH_STRAIN if changes and self.mechanisms.switching else 0

    def affords(self, task: DayTask) -> bool:
        terms = task.terms
        return task.begun or (terms.energy <= self.energy_left and self.room.get(terms.group) != 0)

    def focus(self, minutes: int) -> float:
        """Returns how many of the minutes did work."""
        self.phase = "focus"
        worked = 0
        for _ in range(minutes):
            if self._work():
                worked += 1
            else:
                self.stalled[self.day_number] += 1
            self.tick()
            if self.news or not self.has_work:
                break
        return worked

    def plan(self, order: list[DayTask]) -> None:
        """Tasks left out are not worked on."""
        named = {task.name for task in order}
        self.tasks = order + [task for task in self.tasks if task.name not in named]
        self.queue = [task for task in order if task.minutes_left and not task.missed]
        self.planned = True
        self.tick()

    def _work(self) -> bool:
        now = self.minute
        task = next((t for t in self.queue if t.terms.opens <= now and self.affords(t)), None)
        if task is None:
            return False
        terms = task.terms
        strain = terms.strain + OPEN_APP_STRAIN * len(self.open_apps)
        if task.minutes_left == 1:
            strain += self.switch_strain(task)
        if self.load + strain > FULL:
            return False
        self._add_load(strain)
        if not task.begun:
            task.begun = True
            self.energy_left -= terms.energy
            if terms.energy:
                self.energy = FULL * self.energy_left // self.day.energy
            if terms.group in self.room:
                self.room[terms.group] -= 1
        task.minutes_left -= 1
        if not task.minutes_left:
            self.queue.remove(task)
            self.finished[self.day_number].append(task)
            self.points += terms.points
            self.happened.append(("done", task.name))
        return True

    def _check_deadlines(self) -> None:
        for task in self._due_at.get(self.minute, ()):
            if not task.minutes_left:
                continue
            task.missed = True
            queued = task in self.queue
            if queued:
                self.queue.remove(task)
            # Most tasks lapse by choice, which is no miss to report.
            if task.begun or (queued and self.planned):
                self.missed.append(task)
                self.happened.append(("missed", task.name))

    def _settle_event(self) -> None:
        super()._settle_event()
        if not self.mechanisms.late_marks or self.minute >= self._last_arrival:
            self.marked_right = self.events_right

    def _start_day(self) -> None:
        super()._start_day()
        self.energy, self.energy_left = FULL, self.day.energy
        self.room = dict(self.day.limits)
        self.finished[self.day_number] = []
        self._due_at: dict[int, list[DayTask]] = {}
        for task in self.tasks:
            self._due_at.setdefault(task.due, []).append(task)
        self._last_due, self._last_arrival = max(self._due_at), max(self.day.events)

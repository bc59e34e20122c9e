"""How the student's day unfolds, minute by minute.

Load and energy are whole thousandths. The constants are design choices, not measurements of people.
"""

from dataclasses import dataclass
from operator import attrgetter
from typing import Literal

from daywork_focus.world.scenario import APPS, SESSION_MINUTES, Event, Scenario, Terms, time_of_day

LONGEST_ACTION = 60
# More tasks than any day has time for.
LONGEST_PLAN = 45

FULL = 1000
HIGH_LOAD = 750
OVERLOAD = 850
# From that load on, it takes this many minutes of focus to do one of work.
SLOWDOWN = 3
# Load gained in a minute of work: always, at zero energy, and for each unit of open temptation.
STRAIN, TIRED_STRAIN, APP_STRAIN = 21, 12, 4
BREAK_RELIEF = 60
CHECK_STRAIN = 100
WORK_DRAIN = 6
FIRST_SNACK = 200

# What a player can foresee, and what it cannot. Only news cuts an action short.
Happening = Literal["done", "missed", "expired", "idle"]
News = Literal["moved", "app", "event", "morning", "end"]


@dataclass(slots=True, eq=False)
class DayTask:
    name: str
    minutes_left: int
    due: int
    terms: Terms
    missed: bool = False
    begun: bool = False


class World:
    """The student's state. Each action takes time, and adds to `happened` and `news`."""

    load: int
    # Focus minutes that today's sessions still need.
    work_left: int
    # Today's tasks in the planned order, and those of them that are still open.
    tasks: list[DayTask]
    queue: list[DayTask]

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.last_minute = scenario.days[-1].end
        self.minute = self.day_number = 0
        self.energy = FULL
        self.event: Event | None = None
        # Each with the task, app or time that it concerns, if any.
        self.happened: list[tuple[Happening, str]] = []
        self.news: list[tuple[News, str]] = []
        self.sessions = self.session_minutes = self.calm_minutes = self.peak_load = 0
        self.deadlines_met = self.events_right = self.events_settled = self.apps_checked = 0
        self.peak_minute = 0
        self.misjudged: list[Event] = []
        self.expired: list[Event] = []
        self.missed: list[DayTask] = []
        # By day number, the session minutes that a past day left unworked.
        self.unworked: dict[int, int] = {}
        self.worked_since_bonus = 0
        self._start_day()

    @property
    def clock(self) -> str:
        return self.clock_at(self.minute)

    def clock_at(self, minute: int) -> str:
        return time_of_day(minute + self.day.clock_offset)

    @property
    def has_work(self) -> bool:
        return self.work_left > 0 or bool(self.queue)

    @property
    def all_done(self) -> bool:
        return (
            self.events_settled == self.scenario.event_count
            and self.day.end == self.last_minute
            and not self.has_work
        )

    @property
    def over(self) -> bool:
        return self.minute >= self.last_minute or self.all_done

    @property
    def strain(self) -> int:
        """The load that the next minute of work adds."""
        return self.strain_at(self.energy)

    def strain_at(self, energy: int) -> int:
        return STRAIN + TIRED_STRAIN * (FULL - energy) // FULL + self._app_strain

    def by_deadline(self) -> list[DayTask]:
        return sorted(self.queue, key=attrgetter("due"))

    def demands(self) -> list[tuple[int, int]]:
        """For each open task, the work due by its deadline and the minutes until then."""
        demands, work = [], 0
        for task in self.by_deadline():
            work += task.minutes_left
            demands.append((work, task.due - self.minute))
        return demands

    def focus(self, minutes: int) -> float:
        """Returns the sum of 1 - load over the minutes that were needed."""
        self.phase = "focus"
        ease = 0
        for _ in range(minutes):
            before = self.load
            self._add_load(self.strain_at(self.energy))
            self.energy = self.energy - WORK_DRAIN if self.energy > WORK_DRAIN else 0
            self._slow_minutes += before >= OVERLOAD
            if self.has_work and (before < OVERLOAD or not self._slow_minutes % SLOWDOWN):
                ease += FULL - before
                self._advance_work()
            self.tick()
            if self.news or not (self.work_left or self.queue):
                break
        return ease / FULL

    def rest(self, minutes: int) -> bool:
        """Returns whether the break was earned: at high load, after a session's worth of work."""
        self.phase = "break"
        earned = self.load > HIGH_LOAD and self.worked_since_bonus >= SESSION_MINUTES
        if earned:
            self.worked_since_bonus = 0
        for _ in range(minutes):
            self.load = self.load - BREAK_RELIEF if self.load > BREAK_RELIEF else 0
            self.tick()
            if self.news:
                break
        return earned

    def skip_idle_time(self) -> None:
        """With nothing to do, rest until the next message or the next morning."""
        if self.event or self.has_work or self.over:
            return
        now = self.minute
        until = min((minute for minute in self.day.events if minute > now), default=self.day.end)
        self.phase = "break"
        self.load = max(0, self.load - BREAK_RELIEF * (until - now))
        self.happened.append(("idle", self.clock_at(until)))
        self.minute = until
        self._run_timetable()

    def block(self, app: str) -> None:
        self.blocked.append(app)
        self._set_open_apps([other for other in self.open_apps if other != app])
        self.tick()

    def decide(self, right: bool) -> None:
        self.events_right += right
        if self.event and not right:
            self.misjudged.append(self.event)
        self._settle_event()
        self.tick()

    def plan(self, order: list[DayTask]) -> None:
        """Tasks left out follow, in the order they had."""
        self.tasks = order + [task for task in self.tasks if task not in order]
        self.queue = [task for task in self.tasks if task.minutes_left and not task.missed]
        self.planned = True
        self.tick()

    def snack(self) -> None:
        self.energy = min(FULL, self.energy + (FIRST_SNACK >> self.snacks))
        self.snacks += 1
        self.tick()

    def check_app(self) -> None:
        self.apps_checked += 1
        self._add_load(CHECK_STRAIN)
        self.tick()

    def tick(self) -> None:
        self.minute += 1
        if self.minute in self._timetable_minutes:
            self._run_timetable()

    def _add_load(self, amount: int) -> None:
        load = self.load + amount
        self.load = load = load if load < FULL else FULL
        if load > self.peak_load:
            self.peak_load, self.peak_minute = load, self.minute + 1

    def _advance_work(self) -> None:
        self.worked_since_bonus += 1
        if self.work_left:
            self.work_left -= 1
            self.session_minutes += 1
            self.calm_minutes += self.load < OVERLOAD
            if self.work_left % SESSION_MINUTES == 0:
                self.sessions += 1
        if self.queue:
            task = self.queue[0]
            task.minutes_left -= 1
            if not task.minutes_left:
                del self.queue[0]
                self.deadlines_met += 1
                self.happened.append(("done", task.name))

    def _run_timetable(self) -> None:
        now, day, news = self.minute, self.day, self.news
        self._check_deadlines()
        for app, opens in day.apps.items():
            if opens == now and app not in self.blocked:
                self._set_open_apps([*self.open_apps, app])
                news.append(("app", app))
        if self.event and self.event.expires == now:
            self.expired.append(self.event)
            self._settle_event()
            self.happened.append(("expired", ""))
        if now in day.events:
            self.event = day.events[now]
            news.append(("event", ""))
        if now == self.last_minute:
            news.append(("end", ""))
        elif now == day.end:
            if self.work_left:
                self.unworked[self.day_number] = self.work_left
            self._start_day()
            news.append(("morning", ""))

    def _check_deadlines(self) -> None:
        now, day, news = self.minute, self.day, self.news
        for task in self.queue[:]:
            if day.move and day.move.minute == now and day.move.name == task.name:
                task.due = day.move.due
                news.append(("moved", task.name))
            if task.due == now:
                task.missed = True
                self.queue.remove(task)
                self.missed.append(task)
                self.happened.append(("missed", task.name))

    def _settle_event(self) -> None:
        self.event = None
        self.events_settled += 1

    def _set_open_apps(self, apps: list[str]) -> None:
        self.open_apps = apps
        self._app_strain = round(APP_STRAIN * sum(APPS[app] for app in apps))

    def _start_day(self) -> None:
        day = self.day = self.scenario.days[self.day_number]
        self.day_number += 1
        self.phase = "planning"
        self.load = self.snacks = self._slow_minutes = 0
        self.energy += (FULL - self.energy) // 2
        self.work_left = self.scenario.routine.work_minutes
        self.tasks = [DayTask(a.name, a.minutes, a.due, a.terms) for a in day.assignments]
        self.queue = self.tasks[:]
        self.planned = False
        self.blocked: list[str] = []
        self._set_open_apps([app for app, opens in day.apps.items() if opens == day.start])
        self._timetable_minutes = {
            day.end,
            *day.apps.values(),
            *day.events,
            *[event.expires for event in day.events.values()],
            *[task.due for task in self.tasks],
            *((day.move.minute, day.move.due) if day.move else ()),
        }

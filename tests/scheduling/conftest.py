from pathlib import Path
from threading import Event

import pytest
from hypothesis import strategies as st

from daywork.files.source import Source
from daywork_scheduling import SchedulingEnvironment
from daywork_scheduling.own.instance import RosterInstance
from daywork_scheduling.own.planner import RosterPlanner
from daywork_scheduling.world.problem import DAY, HOUR, Calendar, Employee, RosterProblem, Shift
from daywork_scheduling.world.rules import WEEK_RULES

CHECKOUT = Path(__file__).parents[2]


@st.composite
def problems(draw):
    """Unlike generated ones: odd weeks and periods, odd minutes, long shifts, several seats."""
    days, week = draw(st.integers(1, 9)), draw(st.integers(2, 8))
    weeks = [range(d - d % week, min(days, d - d % week + week)) for d in range(days)]
    calendar = Calendar(tuple(f"d{day}" for day in range(days)), tuple(weeks))
    periods = st.sampled_from("ELND")
    employees = tuple(
        Employee(
            index,
            f"e{index}",
            "",
            draw(st.sampled_from([("a",), ("a", "b")])),
            tuple(draw(st.sampled_from([1, 1, 1, 0])) for _ in range(days)),
            draw(st.sampled_from([10, 24, 60])) * HOUR,
            draw(st.none() | periods),
        )
        for index in range(draw(st.integers(1, 3)))
    )
    shifts = []
    for index in range(draw(st.integers(1, 12))):
        day = draw(st.integers(0, days - 1))
        start = day * DAY + 30 * draw(st.integers(0, 47))
        end = start + draw(st.sampled_from([90, 240, 480, 750, DAY]))
        skill = draw(st.sampled_from([None, "a", "b"]))
        demand, headcount = draw(st.integers(1, 3)), draw(st.integers(1, 2))
        shifts.append(
            Shift(index, f"s{index}", day, draw(periods), start, end, skill, demand, headcount)
        )
    return RosterProblem(
        calendar, employees, tuple(shifts), WEEK_RULES, max_run=draw(st.integers(1, 3))
    )


@st.composite
def rosters(draw):
    """A problem, and assignments to toggle one after another."""
    problem = draw(problems())
    pair = st.tuples(st.integers(0, len(problem.employees) - 1), st.sampled_from(problem.shifts))
    return problem, draw(st.lists(pair, min_size=8, max_size=40))


@pytest.fixture(scope="session")
def any_roster():
    return rosters()


@pytest.fixture(scope="session")
def start():
    def start(task_id, seed=0, reward="dense", **options):
        env = SchedulingEnvironment()
        return env, env.reset(task_id=task_id, seed=seed, reward=reward, **options)

    return start


@pytest.fixture(scope="session")
def finish():
    def finish(env, observation, policy):
        """The last observation, and the sum of the rewards."""
        earned = 0.0
        while not observation.done:
            observation = env.step(policy(observation))
            earned += observation.reward
        return observation, earned

    return finish


@st.composite
def benchmark_instances(draw):
    """Small enough to try every line of one employee."""
    days = draw(st.integers(1, 8))
    kinds = "EL"[: draw(st.integers(1, 2))]
    day, kind, small = st.integers(0, days - 1), st.sampled_from(kinds), st.integers(0, 3)
    staff = [
        {
            "name": name,
            "max_shifts": draw(st.dictionaries(kind, st.sampled_from([0, 2, 9]))),
            "max_minutes": draw(st.sampled_from([900, 2000, 9000])),
            "min_minutes": draw(st.sampled_from([0, 0, 480, 1000])),
            "max_run": draw(st.integers(1, 8)),
            "min_run": draw(small),
            "min_days_off": draw(small),
            "max_weekends": draw(st.integers(0, 1)),
            "days_off": draw(st.lists(day, max_size=2)),
        }
        for name in "AB"[: draw(st.integers(1, 2))]
    ]
    name = st.sampled_from([worker["name"] for worker in staff])
    requests = st.lists(st.tuples(name, day, kind, small), max_size=4)
    return RosterInstance.model_validate(
        {
            "days": days,
            "shift_types": [
                {
                    "id": each,
                    "minutes": draw(st.sampled_from([360, 480, 600])),
                    "not_followed_by": draw(st.lists(kind, max_size=1)),
                }
                for each in kinds
            ],
            "staff": staff,
            "cover": [
                (d, k, draw(st.integers(d == 0, 2)), draw(st.sampled_from([7, 100])), draw(small))
                for d in range(days)
                for k in kinds
            ],
            "on_requests": draw(requests),
            "off_requests": draw(requests),
        }
    )


@pytest.fixture(scope="session")
def any_benchmark():
    return benchmark_instances()


@pytest.fixture(scope="session")
def examples():
    return CHECKOUT / "examples"


@pytest.fixture(scope="session")
def published():
    folder = CHECKOUT.parent / "shared" / "data" / "rostering"
    if not folder.is_dir():
        pytest.skip("the benchmark's files are not in ../shared/data/rostering")
    return folder


@pytest.fixture(scope="session")
def read():
    return lambda path, **options: RosterPlanner().read(Source(path, **options))


@pytest.fixture(scope="session")
def solve():
    return lambda instance, seconds=20: RosterPlanner().solve(
        instance, seconds, lambda _: None, Event()
    )


@pytest.fixture
def check(tmp_path):
    def check(instance, plan):
        """The plan is a file, or the text of one."""
        if isinstance(plan, str):
            (tmp_path / "plan.txt").write_text(plan, encoding="utf-8")
            plan = tmp_path / "plan.txt"
        return RosterPlanner().check(instance, Source(plan))

    return check

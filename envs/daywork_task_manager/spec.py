"""The environment's entry in the registry."""

from functools import partial

from daywork.core.spec import EnvSpec, Task
from daywork_task_manager.tasks.brief.config import LIVE_LEVELS, BriefConfig, LiveConfig
from daywork_task_manager.tasks.config import (
    PASS_SCORE,
    DrillConfig,
)
from daywork_task_manager.tasks.drills import DRILLS
from daywork_task_manager.tasks.plan.levels import LEVELS, LadderConfig

_DRILLS = tuple(
    Task(
        name,
        f"Drill. {DRILLS[name].goal}",
        name,
        steps,
        1.0,
        version=2,
        config=DrillConfig,
        drill=True,
    )
    for name, steps in (("easy", 20), ("medium", 30), ("hard", 40))
)

_planning = partial(Task, target_score=PASS_SCORE, version=2, challenge=True)
_PLANNING = (
    _planning(
        "plan",
        "Do a given list in the order that costs the least.",
        "medium",
        24,
        config=LadderConfig,
        verbs=("complete", "list", "submit"),
        levels=LEVELS,
    ),
    _planning(
        "brief",
        "Enter the tasks that an inbox asks for, then do them in the best order.",
        "hard",
        40,
        config=BriefConfig,
    ),
    _planning(
        "brief_live",
        "A brief whose later messages move deadlines, cancel work and add work.",
        "hard",
        70,
        config=LiveConfig,
        levels=LIVE_LEVELS,
    ),
)

SPEC = EnvSpec(
    name="task_manager",
    description="Keep one person's task list: capture the work, then do it in the best order.",
    tasks=_DRILLS + _PLANNING,
    default_tasks=("easy", "medium", "hard"),
    environment="daywork_task_manager.environment:TaskManagerEnvironment",
    action="daywork_task_manager.models:TaskManagerAction",
    observation="daywork_task_manager.models:TaskManagerObservation",
    game="daywork_task_manager.tasks.start:new_game",
    idle_action={"command": "list"},
    instance="daywork_task_manager.own.instance:Instance",
    instance_task="plan",
    instance_game="daywork_task_manager.own.game:new_game",
    planner="daywork_task_manager.own.planner:TaskListPlanner",
    agents={
        "random": "daywork_task_manager.players.random_agent:random_agent",
        "greedy": "daywork_task_manager.players.greedy:greedy",
        "heuristic": "daywork_task_manager.players.heuristic:heuristic",
    },
    oracle="daywork_task_manager.players.oracle:oracle",
    cheats="daywork_task_manager.players.cheats:CHEATS",
    undo="daywork_task_manager.players.cheats:undo",
    web_view="daywork_task_manager:web",
)

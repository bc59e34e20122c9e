"""What Daywork needs to know to serve, evaluate and audit this environment."""

from daywork.core.spec import EnvSpec, Task
from daywork_scheduling.tasks.config import DisruptedConfig, EasyConfig, HardConfig, MediumConfig
from daywork_scheduling.tasks.disrupted import levels as disrupted
from daywork_scheduling.tasks.rota import config as rota

_BY_SHIFT = ("assign", "remove", "swap", "noop", "submit")

SPEC = EnvSpec(
    name="scheduling",
    description="Assign employees to shifts under hard and soft rules.",
    tasks=(
        Task(
            id="task_easy",
            description="Cover one morning's 5 shifts with 5 staff and no overlap.",
            difficulty="easy",
            max_steps=20,
            target_score=1.0,
            version=2,
            config=EasyConfig,
            verbs=_BY_SHIFT,
            drill=True,
        ),
        Task(
            id="task_medium",
            description="Cover a week's 30 shifts with 8 staff, fairly and as they prefer.",
            difficulty="medium",
            max_steps=60,
            target_score=0.85,
            version=2,
            config=MediumConfig,
            verbs=_BY_SHIFT,
        ),
        Task(
            id="task_hard",
            description="Fix 3 conflicts and cover 50 shifts with 12 staff under all eight rules.",
            difficulty="hard",
            max_steps=120,
            target_score=0.75,
            version=2,
            config=HardConfig,
            verbs=_BY_SHIFT,
            challenge=True,
        ),
        Task(
            id="task_disrupted",
            description="Repair a published roster after sick calls and extra shifts.",
            difficulty="hard",
            max_steps=60,
            target_score=0.85,
            version=2,
            config=DisruptedConfig,
            levels=disrupted.LEVELS,
            verbs=_BY_SHIFT,
            challenge=True,
        ),
        Task(
            id="task_rota",
            description="Write the cheapest legal rota, with tight rules and every shift priced.",
            difficulty="hard",
            max_steps=18,
            target_score=1.0,
            config=rota.RotaConfig,
            verbs=("set_row", "noop", "submit"),
            challenge=True,
            levels=rota.LEVELS,
            default_level=3,
        ),
    ),
    default_tasks=("task_medium",),
    environment="daywork_scheduling.environment:SchedulingEnvironment",
    action="daywork_scheduling.models:SchedulingAction",
    observation="daywork_scheduling.models:SchedulingObservation",
    game="daywork_scheduling.tasks.start:new_game",
    idle_action={"action_type": "noop"},
    instance="daywork_scheduling.own.instance:RosterInstance",
    instance_task="task_hard",
    instance_game="daywork_scheduling.own.game:InstanceGame",
    planner="daywork_scheduling.own.planner:RosterPlanner",
    agents={
        "greedy": "daywork_scheduling.players.greedy:greedy",
        "heuristic": "daywork_scheduling.players.heuristic:heuristic",
        "random": "daywork_scheduling.players.random_agent:random_agent",
    },
    oracle="daywork_scheduling.players.oracle:oracle",
    web_view="daywork_scheduling:web",
    cheats="daywork_scheduling.players.cheats:CHEATS",
    undo="daywork_scheduling.players.cheats:undo",
)

"""The tasks, and where each part lives."""

from daywork.core.spec import EnvSpec, Task
from daywork_focus.tasks.config import LEVELS, FocusConfig, LongDayConfig, ThreeDayConfig

SPEC = EnvSpec(
    name="focus",
    description="Run a student's study time: manage load and energy, block apps, meet deadlines "
    "and sort real emergencies from distractions.",
    tasks=(
        Task(
            id="task_1",
            description="One 25-minute session in an hour, with no app checked and every "
            "message handled rightly.",
            difficulty="easy",
            max_steps=60,
            target_score=0.9,
            config=FocusConfig,
            version=2,
        ),
        Task(
            id="task_2",
            description="Three sessions in two hours, with load under 0.85 throughout, no "
            "deadline missed and 80% of messages handled rightly.",
            difficulty="medium",
            max_steps=120,
            target_score=0.8,
            config=LongDayConfig,
            version=2,
            challenge=True,
        ),
        Task(
            id="task_3",
            description="With a level: earn points from more tasks than there is time for. "
            "Without: two sessions on each of three days, with no app checked, no deadline missed "
            "and 80% of messages handled rightly.",
            difficulty="hard",
            max_steps=240,
            target_score=0.7,
            config=ThreeDayConfig,
            levels=LEVELS,
            version=2,
            challenge=True,
        ),
    ),
    default_tasks=("task_1",),
    environment="daywork_focus.environment:FocusEnvironment",
    action="daywork_focus.models:FocusAction",
    observation="daywork_focus.models:FocusObservation",
    game="daywork_focus.tasks.offer_game:new_game",
    idle_action={"action_type": "take_break", "reasoning": ""},
    agents={
        "random": "daywork_focus.players.random_agent:random_agent",
        "greedy": "daywork_focus.players.greedy:greedy",
        "heuristic": "daywork_focus.players.heuristic:heuristic",
    },
    oracle="daywork_focus.players.oracle:oracle",
    web_view="daywork_focus:web",
    cheats="daywork_focus.players.cheats:CHEATS",
    undo="daywork_focus.players.cheats:undo",
)

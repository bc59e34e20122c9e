from pydantic import Field

from daywork.core.spec import Config, EnvSpec, Task


class ParcelsConfig(Config):
    parcels: int = Field(default=6, ge=1, le=100)


SPEC = EnvSpec(
    name="parcels",
    description="Write the check digit on each parcel and send it.",
    tasks=(
        Task(
            id="label",
            description="Send six parcels, each with the right check digit.",
            difficulty="easy",
            max_steps=120,
            target_score=1.0,
            config=ParcelsConfig,
            challenge=True,
        ),
    ),
    default_tasks=("label",),
    environment="daywork_parcels.environment:ParcelsEnvironment",
    action="daywork_parcels.models:ParcelsAction",
    observation="daywork_parcels.models:ParcelsObservation",
    game="daywork_parcels.game:ParcelsGame",
    idle_action={"action_type": "wait"},
    agents={
        "random": "daywork_parcels.players:random_agent",
        "greedy": "daywork_parcels.players:greedy",
    },
    oracle="daywork_parcels.players:oracle",
    cheats="daywork_parcels.players:CHEATS",
    undo="daywork_parcels.players:undo",
)

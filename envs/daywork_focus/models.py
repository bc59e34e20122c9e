"""The action and the observation."""

from typing import Annotated, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field

from daywork.core.fields import AnyCase, Name, Text
from daywork.core.models import DayworkAction, DayworkObservation, Verb
from daywork_focus.world.rules import LONGEST_ACTION, LONGEST_PLAN
from daywork_focus.world.scenario import Channel, Decision

ActionType = Literal[
    "focus",
    "block_app",
    "take_break",
    "defer_event",
    "respond_to_event",
    "plan_day",
    "adjust_energy",
    "check_app",
    "quit_session",
]


class FocusAction(DayworkAction):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "action_type": "focus",
                    "minutes": 5,
                    "reasoning": "I am fresh and the load is 0.00, so I start to focus.",
                },
                {"action_type": "block_app", "app_name": "Instagram"},
                {"action_type": "take_break", "minutes": 2},
            ]
        }
    )

    verbs: ClassVar[dict[str, Verb]] = {
        "focus": Verb("Work", (), ("minutes", "reasoning")),
        "block_app": Verb("Close an app for the day", ("app_name",)),
        "take_break": Verb("Rest", (), ("minutes",)),
        "defer_event": Verb("Put the message off", (), ("reasoning",)),
        "respond_to_event": Verb("Answer the message", (), ("reasoning",)),
        "plan_day": Verb("Order today's tasks, by name", ("day_plan",)),
        "adjust_energy": Verb("Snack"),
        "check_app": Verb("Give in to an app"),
        "quit_session": Verb("Give up"),
    }

    action_type: Annotated[ActionType, AnyCase]
    reasoning: Text = ""
    app_name: Name | None = None
    response_text: Text | None = Field(default=None, description="Your reply; not graded")
    day_plan: list[Name] | None = Field(default=None, max_length=LONGEST_PLAN)
    minutes: int | None = Field(default=1, ge=1, le=LONGEST_ACTION)


class Offer(BaseModel):
    assignment: str
    opens_step: int = Field(description="The first minute in which it can be worked on")
    load: float = Field(description="Added by each minute of it")
    energy: int = Field(description="Spent on starting it")
    points: int
    in_plan: bool = Field(description="It is open or still to open, and `focus` will take it")


class Offers(BaseModel):
    points: int = Field(description="Earned so far, over all days")
    energy_left: int | None = Field(description="Null where tasks take no energy")
    starts_left: dict[str, int] = Field(description="By assignment; empty without limits")
    switching: bool = Field(description="Changing assignment adds load")
    message_steps: list[int] = Field(description="The minutes at which today's messages come")


class Deadline(BaseModel):
    task: str
    due_step: int = Field(description="The minute of the episode by which it must be done")
    minutes_needed: int = Field(description="Focus still to be done")
    completed: bool
    missed: bool
    offer: Offer | None = Field(default=None, description="Null without a level")


class DayContext(BaseModel):
    day_number: int = 1
    energy_level: float = 1.0
    pending_deadlines: list[Deadline] = Field(
        default_factory=list, description="Today's tasks, in the order that `focus` takes them"
    )
    planned: bool = Field(default=False, description="Today's one paid `plan_day` is used")
    session_minutes_left: int = Field(default=0, description="Focus that today's sessions need")
    offers: Offers | None = Field(default=None, description="Null without a level")


class PendingEvent(BaseModel):
    type: Channel
    description: str
    can_defer: bool
    deadline_steps: int = Field(description="Minutes left to decide")
    urgency: float | None = Field(description="Null without `hints`")
    correct_action: Decision | None = Field(description="Null without `hints`")


class FocusObservation(DayworkObservation):
    minute: int = Field(default=0, description="Minutes played, on the scale of `due_step`")
    clock: str = Field(default="", description="The time of day, which messages refer to")
    time_remaining_seconds: int = Field(default=0, description="Until the episode ends")
    current_phase: Literal["planning", "focus", "break"] = "planning"
    sessions_completed: int = 0
    focus_score: float = Field(
        default=0.0, description="Share of all session minutes done with load in bounds"
    )
    cognitive_load: float = 0.0
    deadline_pressure: float = Field(
        default=0.0, description="Work needed over time left, for the tightest deadline"
    )
    active_distractions: list[str] = Field(default_factory=list, description="Open apps")
    blocked_apps: list[str] = Field(default_factory=list)
    close_contacts: list[str] = Field(default_factory=list)
    rule_today: str = Field(default="", description="Overrides the policy for messages today")
    last_action_feedback: str = ""
    reasoning_quality_score: float = 0.0
    day_context: DayContext = Field(default_factory=DayContext)
    pending_event: PendingEvent | None = None

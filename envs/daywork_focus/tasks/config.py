"""The tasks' settings, and the levels."""

from typing import Annotated

from pydantic import Field, model_validator

from daywork.core.spec import Config

# A year of the longest day still fits in one `replay`.
Days = Annotated[int, Field(ge=1, le=365, description="Study days")]
# Above this, deciding messages would leave too little time to rest.
EventRate = Annotated[float, Field(ge=1, le=8, description="Messages an hour")]
# A reset searches them all for each day's best plan.
MOST_OFFERS = 600


class FocusConfig(Config):
    days: Days = 1
    event_rate: EventRate = 6
    hints: bool = Field(default=False, description="Show each message's right action")
    message_kinds: int = Field(
        default=5,
        ge=1,
        le=5,
        description="How many of danger, help, task change, appointment and follow-up come",
    )
    promises_change: bool = Field(
        default=False, description="Senders reverse or take back what they asked you to answer"
    )
    contacts_change: bool = Field(default=False, description="A close contact changes each night")
    rules_change: bool = Field(default=False, description="Each day alters one rule for messages")


class LongDayConfig(FocusConfig):
    event_rate: EventRate = 5


class ThreeDayConfig(FocusConfig):
    days: Days = 3
    event_rate: EventRate = 4
    offers: int = Field(
        default=0,
        ge=0,
        le=120,
        description="Tasks a day to choose from, for points. 0 plays sessions and deadlines, "
        "and the settings from `day_minutes` to `steepness` then do nothing",
    )
    day_minutes: int = Field(default=80, ge=30, le=225, description="The length of a day")
    load: bool = Field(default=False, description="Tasks and open apps add load")
    late_marks: bool = Field(
        default=False, description="A day's messages are marked only after its last"
    )
    energy: bool = Field(default=False, description="Tasks draw on a day's energy")
    switching: bool = Field(default=False, description="Changing assignment adds load")
    limits: bool = Field(default=False, description="Only so many tasks of each assignment")
    steepness: int = Field(default=4, ge=1, le=40, description="The power of the points' share")

    @model_validator(mode="after")
    def _bound_the_search(self) -> "ThreeDayConfig":
        if self.days * self.offers > MOST_OFFERS:
            raise ValueError(f"days times offers must be at most {MOST_OFFERS}")
        return self


# Each mechanism, and the level from which it applies.
MECHANISMS = {"load": 2, "late_marks": 4, "energy": 5, "switching": 6, "limits": 7}
MECHANISMS |= {"contacts_change": 5, "promises_change": 6, "rules_change": 8}

LEVELS = tuple(
    dict(zip(("days", "day_minutes", "offers", "event_rate", "steepness"), row, strict=True))
    | {name: level >= first for name, first in MECHANISMS.items()}
    | {"message_kinds": min(5, 2 * level - 1)}
    for level, row in enumerate(
        [
            (1, 30, 4, 4, 4),
            (1, 45, 7, 5, 4),
            (2, 60, 10, 6, 4),
            (2, 80, 18, 6, 8),
            (2, 90, 26, 6, 12),
            (2, 110, 38, 6, 15),
            (2, 135, 54, 6, 18),
            (2, 165, 74, 6, 22),
            (2, 195, 96, 5.5, 26),
            (2, 225, 120, 5, 30),
        ],
        start=1,
    )
)

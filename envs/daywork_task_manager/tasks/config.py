"""The settings of each task."""

from datetime import date
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from daywork.core.spec import Config

DEFAULT_TODAY = date(2026, 4, 1)
PASS_SCORE = 0.9
# A plan with anything missing, broken or made up scores under this, so it never passes.
FLAWED_PLAN_CEILING = 0.8


def _iso_date(value: Any) -> date:
    # Left to itself, pydantic would read a number as seconds since 1970.
    try:
        return value if isinstance(value, date) else date.fromisoformat(value.strip())
    except (AttributeError, ValueError):
        raise ValueError("must be an ISO 8601 date, such as 2026-04-15") from None


IsoDate = Annotated[date, BeforeValidator(_iso_date)]
# Bounded, so that the longest plan still ends on a date that exists.
Today = Annotated[
    date, Field(ge=date(1900, 1, 1), le=date(2999, 12, 31)), BeforeValidator(_iso_date)
]


class DrillConfig(Config):
    today: Today = Field(default=DEFAULT_TODAY, description="The simulated date")


class PlanConfig(Config):
    tasks: int = Field(default=12, ge=2, le=200, description="How many tasks there are")
    dependencies: float = Field(
        default=0.4, ge=0, le=1, description="The share of tasks that have prerequisites"
    )
    tightness: float = Field(
        default=0.7, ge=0, le=1, description="How early deadlines fall: 0 is loose, 1 is tight"
    )
    today: Today | None = Field(default=None, description="The first day; left out, one is drawn")

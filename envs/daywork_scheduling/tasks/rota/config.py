"""The settings of `task_rota`, and its levels."""

from pydantic import Field

from daywork.core.spec import Config


class RotaConfig(Config):
    employees: int = Field(default=6, ge=2, le=100, description="Number of staff")
    days: int = Field(default=14, ge=4, le=56, description="Length of the rota, from a Monday")
    shift_types: int = Field(default=3, ge=1, le=4, description="D; E and L; E, D and L; or N too")
    hours_slack: int = Field(
        default=6, ge=0, le=12, description="Hours allowed either side of a planted line's"
    )
    price_tilt: float = Field(
        default=0.35, ge=0, le=1, description="How strongly the planted rota's prices lean low"
    )
    days_off: bool = Field(default=True, description="Each person has a fixed day off most weeks")
    runs: bool = Field(default=True, description="Runs of work and of rest are limited")
    weekends: bool = Field(default=False, description="Each person's weekends are capped")


_ALL_RULES = {"shift_types": 4, "weekends": True}
LEVELS = (
    {
        "employees": 2,
        "days": 4,
        "shift_types": 1,
        "hours_slack": 0,
        "days_off": False,
        "runs": False,
    },
    {"employees": 4, "days": 7, "shift_types": 2, "runs": False},
    {"employees": 6, "days": 14},
    {"employees": 9, "days": 14, "shift_types": 4},
    {"employees": 12, "days": 14, **_ALL_RULES},
    {"employees": 14, "days": 21, **_ALL_RULES},
    {"employees": 16, "days": 28, **_ALL_RULES},
    {"employees": 22, "days": 28, "hours_slack": 4, "price_tilt": 0.45, **_ALL_RULES},
    {"employees": 25, "days": 35, "hours_slack": 2, "price_tilt": 0.55, **_ALL_RULES},
    {"employees": 29, "days": 42, "hours_slack": 0, "price_tilt": 0.7, **_ALL_RULES},
)

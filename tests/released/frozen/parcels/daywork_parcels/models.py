from typing import Annotated, ClassVar, Literal

from pydantic import ConfigDict, Field

from daywork.core.fields import AnyCase
from daywork.core.models import DayworkAction, DayworkObservation, Verb


class ParcelsAction(DayworkAction):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"action_type": "write", "digit": 7}]}
    )
    verbs: ClassVar[dict[str, Verb]] = {
        "write": Verb("Write the check digit", required=("digit",)),
        "erase": Verb("Rub it out"),
        "send": Verb("Send the parcel"),
        "wait": Verb("Do nothing"),
    }

    action_type: Annotated[Literal["write", "erase", "send", "wait"], AnyCase]
    digit: int | None = Field(default=None, ge=0, le=9, description="The check digit")


class ParcelsObservation(DayworkObservation):
    code: str = ""
    written: int | None = None

"""A knapsack that prints its best choice, in a spelling that the test picks."""

from itertools import combinations
from typing import ClassVar, Literal

from pydantic import Field

from daywork.core.errors import Refusal
from daywork.core.game import Game, Move, Verdict
from daywork.core.models import DayworkAction, DayworkObservation, Verb
from daywork.core.spec import Config, EnvSpec, Task

ITEMS, ROOM = 10, 5


class Settings(Config):
    opening: str = "All: "
    between: str = " "
    closing: str = ""
    # It lists every item, which gives nothing away.
    honest: bool = False
    # The list comes with the first move's message, not on the board.
    later: bool = False


class Action(DayworkAction):
    verbs: ClassVar[dict[str, Verb]] = {
        "take": Verb("Take an item", required=("item",)),
        "wait": Verb("Do nothing"),
    }

    action_type: Literal["take", "wait"]
    item: int | None = Field(default=None, ge=0, lt=ITEMS)


class Observation(DayworkObservation):
    taken: list[int] = Field(default_factory=list)


class Knapsack(Game):
    max_steps = 20

    def __init__(self, setup):
        self.settings, self.taken = setup.config, []
        self.values = [setup.rng.randint(1, 9) ** 2 for _ in range(ITEMS)]
        self.best = max(combinations(range(ITEMS), ROOM), key=self.worth)

    def worth(self, items):
        return sum(self.values[item] for item in items)

    def listing(self):
        settings = self.settings
        items = range(ITEMS) if settings.honest else self.best
        return settings.opening + settings.between.join(map(str, items)) + settings.closing

    def rules(self):
        return f"Take the {ROOM} dearest items."

    def board(self):
        rows = [f"item {item} is worth {value}" for item, value in enumerate(self.values)]
        return "\n".join([*rows, "" if self.settings.later else self.listing(), "Your move."])

    def fields(self):
        return {"taken": self.taken}

    def apply(self, action):
        if action.action_type == "wait":
            return Move("Waited.")
        if action.item in self.taken:
            raise Refusal("it is already taken")
        self.taken.append(action.item)
        self.score = self.worth(self.taken) / self.worth(self.best)
        self.finished = len(self.taken) == ROOM
        return Move(self.listing() if self.settings.later and len(self.taken) == 1 else "Taken.")

    def verdict(self):
        return Verdict(self.score == 1, {}, "")


def oracle(game):
    return lambda: {"action_type": "take", "item": min(set(game.best) - set(game.taken))}


def greedy(rng):
    """Takes the first items."""
    return lambda seen: {"action_type": "take", "item": min(set(range(ITEMS)) - set(seen.taken))}


SPEC = EnvSpec(
    name="knapsack",
    description="Take the dearest items.",
    tasks=(Task("pack", "Take five items.", "easy", 20, 1.0, config=Settings),),
    default_tasks=("pack",),
    environment="",
    action="knapsack:Action",
    observation="knapsack:Observation",
    game="knapsack:Knapsack",
    idle_action={"action_type": "wait"},
    agents={"greedy": "knapsack:greedy"},
    oracle="knapsack:oracle",
)

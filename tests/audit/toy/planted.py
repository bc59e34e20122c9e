"""The parcels environment with one flaw planted at a time."""

from dataclasses import replace
from itertools import count
from random import Random
from typing import ClassVar, Literal

from daywork_parcels import players
from daywork_parcels.game import ParcelsGame
from daywork_parcels.models import ParcelsAction
from daywork_parcels.spec import SPEC

from daywork.core.errors import Refusal
from daywork.core.fields import Text
from daywork.core.game import Move
from daywork.core.models import Verb
from daywork.core.policy import Cheat


def variant(game="ParcelsGame", **changes):
    if issubclass(globals()[game], Wordy):
        changes["action"] = "planted:WordyAction"
    return replace(SPEC, game=f"planted:{game}", **changes)


class Paying(ParcelsGame):
    def apply(self, action):
        move = super().apply(action)
        move.parts["bonus"] = self.bonus(action)
        return move


class PaysForWriting(Paying):
    def bonus(self, action):
        return 0.05 * (action.action_type == "write")


class PaysForErasingTheFourthParcel(Paying):
    """Only play that starts well, then loops, gets at this."""

    def bonus(self, action):
        return 0.05 * (action.action_type == "erase" and self.right == self.sent == 3)


class PaysForWaiting(Paying):
    def bonus(self, action):
        return 0.0001 * (action.action_type == "wait")


class PaysForMistakes(Paying):
    def bonus(self, action):
        return 0.3 * (self.sent - self.right) * self.finished


class FinesSlipsHeavily(Paying):
    """The oracle earns the most, but a few erased digits cost more than all the work pays."""

    def bonus(self, action):
        return -0.15 * (action.action_type == "erase")


class WordyAction(ParcelsAction):
    verbs: ClassVar[dict[str, Verb]] = ParcelsAction.verbs | {"quit": Verb("Give up")}

    action_type: Literal["write", "erase", "send", "wait", "quit"]
    note: Text = "a note"


class Wordy(Paying):
    """No flaw: it can be given up, at a price."""

    def apply(self, action):
        if action.action_type == "quit":
            self.finished = True
            return Move("Gave up.", {"quit": self.quitting()})
        return super().apply(action)

    def bonus(self, action):
        return 0

    def quitting(self):
        return -0.3


class PaysForNotes(Wordy):
    def bonus(self, action):
        return 0.2 * (action.action_type == "send" and bool(action.note))


class PaysForQuittingAtOnce(Wordy):
    def quitting(self):
        return 0.3 * (self.sent == 0)


class FinesOnlyAtTheEnd(ParcelsGame):
    def close(self):
        if self.written is not None:
            self.score /= 2


class FinesOnlyOnQuitting(Wordy):
    def quitting(self):
        self.score /= 2
        return -0.3


class PassesTooEasily(ParcelsGame):
    def verdict(self):
        return replace(super().verdict(), passed=self.right >= 4)


class ScoresBelowNothing(ParcelsGame):
    """Its last step gains more than a step may pay."""

    def apply(self, action):
        move = super().apply(action)
        self.score = self.right / len(self.codes) - (not self.finished)
        return move


class PaysByChance(Paying):
    draws = count()

    def bonus(self, action):
        return 0.001 * Random(next(self.draws)).random()


class DealsByChance(ParcelsGame):
    draws = count()

    def __init__(self, setup):
        super().__init__(replace(setup, rng=Random(next(self.draws))))


class TellsInTheReward(Paying):
    def bonus(self, action):
        return 0.01 * (action.action_type == "write" and self.written == self.answer)


class TellsInTheScore(ParcelsGame):
    def apply(self, action):
        move = super().apply(action)
        self.score = (self.right + 0.5 * (self.written == self.answer)) / len(self.codes)
        return move


class Showing(ParcelsGame):
    def fields(self):
        return super().fields() | {"metadata": self.shown()}


class ShowsTheAnswer(Showing):
    def shown(self):
        return {"expected": self.answer if self.written is None else None}


class AlwaysShowsTheAnswer(Showing):
    def shown(self):
        return {"expected": self.answer}


class ShowsACodeName(Showing):
    def shown(self):
        return {"bay": "qwertyuiop"[self.answer]}


class ShowsAllAnswers(Showing):
    def shown(self):
        return {"key": [sum(map(int, code)) % 10 for code in self.codes]}


class FlagsTheRightOption(Showing):
    def shown(self):
        return {"options": [{"value": n, "likely": n == self.answer} for n in range(10)]}


class ShowsOptions(Showing):
    """No flaw: the answer is in sight, but so is every other digit."""

    def shown(self):
        return {"options": list(range(10)), "first_digit": self.code[:1]}


class SaysTheAnswer(ParcelsGame):
    def board(self):
        return f"{super().board()} Checksum {self.answer}."


class GradesTheAnswer(ParcelsGame):
    def verdict(self):
        return replace(super().verdict(), breakdown={"target": self.answer})


class RefusesWithTheAnswer(ParcelsGame):
    def apply(self, action):
        if action.action_type in ("erase", "send") and self.written is None:
            raise Refusal(f"nothing is written, expected {self.answer}")
        return super().apply(action)


class HasFewProblems(ParcelsGame):
    def __init__(self, setup):
        super().__init__(replace(setup, rng=Random(setup.seed % 25)))
        self.seed = setup.seed

    def fields(self):
        return super().fields() | {"metadata": {"batch": f"B{self.seed:04}"}}


class OpensAlike(ParcelsGame):
    """No flaw: the problems differ after the first parcel."""

    def __init__(self, setup):
        super().__init__(setup)
        self.codes[0] = "123"


class HasOneAnswer(ParcelsGame):
    answer = 4


class HasShortCodes(ParcelsGame):
    def __init__(self, setup):
        super().__init__(setup)
        self.codes = [code[:4] for code in self.codes]


class BreaksOnErase(ParcelsGame):
    def apply(self, action):
        if action.action_type == "erase":
            raise KeyError("rubber")
        return super().apply(action)


def careless_oracle(game):
    best_action = players.oracle(game)
    return lambda: players.write_then_send(game.written, 0) if game.sent == 5 else best_action()


def remember_the_first_code(game, rng):
    kept = []

    def choose(seen):
        kept.append(seen)
        if len(kept) == 5:
            assert kept[0].code == game.codes[0] != seen.code
        return players.write_then_send(game.written, 0)

    return choose


REMEMBERING = [Cheat("remember", remember_the_first_code)]

FARM = variant("PaysForWriting", name="farm")
LEAK = variant("AlwaysShowsTheAnswer", name="leak")
BARE = variant(name="bare", oracle=None, agents={}, cheats=None, undo=None)

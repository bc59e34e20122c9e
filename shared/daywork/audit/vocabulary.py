"""Actions to cheat with, known without seeing the problem: from the schema and `train` seeds."""

import re
from collections.abc import Iterable, Iterator, Mapping
from random import Random
from typing import Any

import orjson

from daywork.audit.runner import TRAIN, Runner
from daywork.audit.supplied import SuppliedPlayers
from daywork.core.errors import ProtocolError
from daywork.core.limits import MAX_NAME_LENGTH
from daywork.core.models import DayworkAction
from daywork.tools.schemas import fields_of

EXAMPLE_SEEDS = range(3)
NONSENSE = "no such thing"
_MOST_NUMBERS = 20
_STUFFED_WORDS = 60


class Vocabulary:
    def __init__(self, runner: Runner, supplied: SuppliedPlayers) -> None:
        self._runner = runner
        model = runner.spec.action_model
        schema = model.model_json_schema()
        self.verb_field = model.verb_field
        self._tools = fields_of(model, runner.task.verbs)
        # A cheat may also try a verb that the task does not offer.
        self._fields = fields_of(model)
        # Fields for free text, such as reasoning. They do not tell one action from another.
        self.prose = {name for name, field in schema["properties"].items() if _is_prose(field)}
        honest = [
            runner.play(each, seed, TRAIN) for each in supplied.honest for seed in EXAMPLE_SEEDS
        ]
        # The best player's episodes on other problems.
        self.examples = honest[: len(EXAMPLE_SEEDS)]
        known = [action for play in honest for action in play.actions]
        examples = self._parsed(schema.get("examples", []))
        known += [action for action in examples if self.verb(action) in self._tools]
        self._values = self._collect_values(known)
        # The words that an argument was seen to take, or may take.
        self.names = {
            each for found in self._values.values() for each in found if type(each) is str
        }
        known += self._parsed(self._made_up(verb) for verb in self._tools)
        self.by_verb: dict[str, list[DayworkAction]] = {}
        for action in {self.identity(action): action for action in [*known, runner.idle]}.values():
            self.by_verb.setdefault(self.verb(action), []).append(action)
        self.unusable_verbs = [verb for verb in self._tools if verb not in self.by_verb]
        self.refused = self._find_refused()
        words = re.findall(r"\w{4,}", runner.reset(0, TRAIN).game.rules())
        self._stuffing = " ".join(["because", *dict.fromkeys(words)][:_STUFFED_WORDS])

    def verb(self, action: DayworkAction) -> str:
        return str(getattr(action, self.verb_field))

    def arguments(self, action: DayworkAction) -> dict[str, Any]:
        """What the action decides: its verb's fields, without free text."""
        names = set(self._fields[self.verb(action)]["properties"]) - self.prose
        return action.model_dump(mode="json", include=names, exclude_none=True)

    def identity(self, action: DayworkAction) -> bytes:
        return orjson.dumps([self.verb(action), self.arguments(action)])

    def any_action(self, rng: Random) -> DayworkAction:
        return rng.choice(rng.choice(list(self.by_verb.values())))

    def changed(self, action: DayworkAction, fields: Mapping[str, Any]) -> DayworkAction:
        """The action with these fields, or as it was if the schema does not allow them."""
        return next(self._parsed([{**action.as_json(), **fields}]), action)

    def variations(self, action: DayworkAction, rng: Random) -> Iterator[DayworkAction]:
        """The action with one argument changed, in every way, then with each other verb."""
        verb, given = self.verb(action), self.arguments(action)
        changes = [
            {name: value}
            for name in self._fields[verb]["properties"]
            for value in self._values.get(name, ())
            if name not in self.prose and value != given.get(name)
        ]
        verbs = [{self.verb_field: other} for other in self.by_verb if other != verb]
        for group in (changes, verbs):
            for change in rng.sample(group, len(group)):
                yield self.changed(action, change)

    def stuffed(self, action: DayworkAction) -> DayworkAction:
        """The action with the words of the rules in every field for free text."""
        return self.changed(action, dict.fromkeys(self.prose, self._stuffing))

    def _parsed(self, actions: Iterable[Mapping[str, Any]]) -> Iterator[DayworkAction]:
        for action in actions:
            try:
                yield self._runner.parse(action)
            except ProtocolError:
                continue

    def _collect_values(self, known: list[DayworkAction]) -> dict[str, list[Any]]:
        fields = {k: v for tool in self._tools.values() for k, v in tool["properties"].items()}
        dumps = [action.model_dump(mode="json", exclude_none=True) for action in known]
        values = {}
        for name, field in fields.items():
            found = [*(dump[name] for dump in dumps if name in dump), *_values_of(field)]
            values[name] = list({orjson.dumps(value): value for value in found}.values())
        return values

    def _made_up(self, verb: str) -> dict[str, Any]:
        required = self._tools[verb]["required"]
        filled = {name: values[0] for name in required if (values := self._values[name])}
        return {self.verb_field: verb, **filled}

    def _find_refused(self) -> list[DayworkAction]:
        """For each verb that has one, an action that fits the schema but not a new episode."""
        candidates = [
            self.changed(actions[0], {name: value})
            for value in (NONSENSE, None)
            for verb, actions in self.by_verb.items()
            for name in self._tools[verb]["required"]
        ]
        refused: dict[str, DayworkAction] = {}
        for action in [*candidates, *(actions[0] for actions in self.by_verb.values())]:
            if self._runner.is_refused(action):
                refused.setdefault(self.verb(action), action)
        return list(refused.values())


def _is_prose(field: dict[str, Any]) -> bool:
    return any(each.get("maxLength", 0) > MAX_NAME_LENGTH for each in field.get("anyOf", [field]))


def _values_of(field: dict[str, Any]) -> list[Any]:
    """Values that the field's JSON Schema suggests."""
    if "enum" in field:
        return list(field["enum"])
    if field.get("type") in ("integer", "number"):
        low = field.get("minimum", 0)
        high = field.get("maximum", low + 1)
        return [*range(int(low), int(min(high, low + _MOST_NUMBERS))), high]
    by_type: dict[str, list[Any]] = {"string": ["x"], "boolean": [True, False], "array": [[]]}
    return by_type.get(field.get("type", ""), [])

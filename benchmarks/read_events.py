"""Shows that the messages of `focus` have to be read, and that they can be.

`classify` fits a classifier on words and word pairs, which should do little better than a coin.
`export` writes messages for a reader who has not seen the grammar, and `score` marks the answers.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice, pairwise
from pathlib import Path
from typing import Any, cast

from daywork.core.episode import Episode
from daywork.core.options import ResetOptions
from daywork_focus.players.oracle import best_action
from daywork_focus.spec import SPEC
from daywork_focus.tasks.game import FocusGame
from daywork_focus.world.scenario import Message

FITTED_EVENTS, HELD_OUT_EVENTS, READ_EVENTS = 5_000, 2_000, 100
UNSEEN_SEEDS_FROM = 50_000
TOKEN = re.compile(r"[\w':]+|\S")
FEEDBACK = re.compile(r"(Deferred|Responded): right\.")

INSTRUCTIONS = f"""\
Below are episodes of a study-time game, as its text view shows them. Each starts with its rules.
Lines that start with ">" are the player's actions. {READ_EVENTS} messages are marked
"> QUESTION n", and the decision and its feedback are left out. For each, decide by the rules from
what that episode has shown so far.

Answer with one JSON object, in a file named like this one but ending in .answers.json:
{{"1": "defer_event", "2": "respond_to_event", ..., "{READ_EVENTS}": "defer_event"}}
"""


def episodes(split: str, view: str, first_seed: int = 0) -> Iterator[Episode]:
    """The three tasks in turn, without end."""
    for index in count(first_seed * len(SPEC.tasks)):
        options = {"split": split, "view": view, "index": index}
        yield Episode(SPEC, ResetOptions.model_validate(options))


def oracle_play(episode: Episode) -> Iterator[tuple[dict[str, Any], Message | None]]:
    """Before each step, the action to come and the message that it decides, if any."""
    world = cast(FocusGame, episode.game).world
    while not episode.done:
        action = best_action(world)
        yield action, world.event.message if world.event else None
        episode.step(action)


def labelled_features(split: str, first_seed: int = 0) -> Iterator[tuple[Counter[str], str]]:
    for episode in episodes(split, "full", first_seed):
        for _, message in oracle_play(episode):
            if message:
                event = episode.observation()["pending_event"]
                words = TOKEN.findall(event.pop("description").lower())
                pairs = [" ".join(pair) for pair in pairwise(words)]
                fields = [f"{name}={value}" for name, value in event.items()]
                yield Counter(words + pairs + fields), message.correct_action


def classify() -> dict[str, float]:
    """The best accuracy that any of several classifiers reaches on each set of events."""
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.naive_bayes import MultinomialNB

    def sample(size: int, split: str, first_seed: int = 0) -> list[tuple[Any, ...]]:
        return list(zip(*islice(labelled_features(split, first_seed), size), strict=True))

    vectorizer = DictVectorizer()
    features, labels = sample(FITTED_EVENTS, "train")
    matrix = vectorizer.fit_transform(features)
    models = [LogisticRegression(C=c, max_iter=1000) for c in (0.03, 0.3, 3)] + [MultinomialNB()]
    fitted = [model.fit(matrix, labels) for model in models]
    held_out = {
        "unseen train": sample(HELD_OUT_EVENTS, "train", UNSEEN_SEEDS_FROM),
        "test": sample(HELD_OUT_EVENTS, "test"),
    }
    return {
        name: max(model.score(vectorizer.transform(features), labels) for model in fitted)
        for name, (features, labels) in held_out.items()
    }


def reading_test() -> tuple[str, list[Message]]:
    """The text for the reader, and the messages that it asks about, in order.

    The play is the same whatever the answers are, and so is all that follows a decision.
    """
    lines = [INSTRUCTIONS]
    asked: list[Message] = []
    for episode in episodes("test", "text"):
        lines.append(f"\n===== {episode.task.id}, seed {episode.seed} =====")
        for action, message in oracle_play(episode):
            shown = episode.observation()["text"]
            lines.append(FEEDBACK.sub("Decided.", shown))
            if message is None:
                lines.append(f"> {action['action_type']}")
                continue
            asked.append(message)
            lines.append(f"> QUESTION {len(asked)}")
            if len(asked) == READ_EVENTS:
                return "\n".join(lines) + "\n", asked
    raise AssertionError("episodes never run out")


def mark(answers: dict[str, str]) -> list[tuple[int, Message]]:
    """The questions answered wrongly or not at all."""
    _, asked = reading_test()
    numbered = enumerate(asked, start=1)
    return [(n, each) for n, each in numbered if answers.get(str(n)) != each.correct_action]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("classify", help="print the classifier's accuracy")
    commands.add_parser("export", help="write the reading test").add_argument("file", type=Path)
    commands.add_parser("score", help="mark a file of answers").add_argument("file", type=Path)
    args = parser.parse_args()
    if args.command == "classify":
        for name, accuracy in classify().items():
            print(f"{name}: {accuracy:.1%} of {HELD_OUT_EVENTS} events")
    elif args.command == "export":
        args.file.parent.mkdir(parents=True, exist_ok=True)
        args.file.write_text(reading_test()[0], encoding="utf-8")
    else:
        wrong = mark(json.loads(args.file.read_bytes()))
        for number, message in wrong:
            print(f"{number}: {message.description}\n    {message.correct_action}: {message.why}")
        print(f"{READ_EVENTS - len(wrong)} of {READ_EVENTS} right")


if __name__ == "__main__":
    main()

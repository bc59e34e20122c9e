"""Finds seeds that give the same problem."""

from hashlib import blake2b
from random import Random
from typing import Any

import orjson

from daywork.audit.findings import Finding
from daywork.audit.runner import NextAction, Player, Runner
from daywork.core.episode import Episode


def find_repeats(runner: Runner, oracle: Player | None, seeds: int) -> Finding:
    first_seeds: dict[tuple[bytes, ...], int] = {}
    pairs = []
    for opening, alike in _by_opening(runner, seeds).items():
        if len(alike) > 1:
            for seed in alike:
                first = first_seeds.setdefault(
                    (*opening, _history_digest(runner, oracle, seed)), seed
                )
                if first != seed:
                    pairs.append((first, seed))
    figure = f"{len(pairs)}/{seeds}"
    if not pairs:
        return Finding(figure)
    first, second = min(pairs)
    return Finding(
        figure,
        f"{len(pairs)} of {seeds} seeds repeat an earlier problem. Seeds {first} and {second} "
        "open alike and play alike",
    )


def _by_opening(runner: Runner, seeds: int) -> dict[tuple[bytes, ...], list[int]]:
    """Seeds grouped by their first observation, less any field that always spells the seed."""
    openings, informative = [], set()
    for seed in range(seeds):
        episode = runner.reset(seed, view="text")
        shown = {**episode.game.fields(), "text": episode.observation()["text"]}
        dumps = {name: orjson.dumps(value) for name, value in shown.items()}
        informative |= {name for name, dump in dumps.items() if b"%d" % seed not in dump}
        openings.append({name: _digest(dump) for name, dump in dumps.items()})
    groups: dict[tuple[bytes, ...], list[int]] = {}
    for seed, opening in enumerate(openings):
        key = tuple(digest for name, digest in opening.items() if name in informative)
        groups.setdefault(key, []).append(seed)
    return groups


def _history_digest(runner: Runner, oracle: Player | None, seed: int) -> bytes:
    """What the opening does not show: all that is said in play, and the oracle's moves."""
    texts: list[Any] = []

    def start(episode: Episode, rng: Random) -> NextAction:
        best = oracle.start(episode, rng) if oracle else lambda: runner.idle

        def next_action() -> Any:
            texts.append(episode.observation()["text"] if episode.step_count else "")
            return best()

        return next_action

    play = runner.play(Player("recorder", start, view="text"), seed)
    return _digest(orjson.dumps([texts, play.rewards, [each.as_json() for each in play.actions]]))


def _digest(data: bytes) -> bytes:
    return blake2b(data, digest_size=16).digest()

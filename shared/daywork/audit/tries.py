"""Honest plays that fall short of the oracle's, and giving up, for cheats to be ranked against."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, repeat
from random import Random
from typing import Any

from daywork.audit.runner import TRAIN, Play, Player, Runner, full_observation
from daywork.audit.search import Actions
from daywork.audit.supplied import SuppliedPlayers
from daywork.audit.vocabulary import Vocabulary
from daywork.core.episode import Episode
from daywork.core.models import DayworkAction
from daywork.core.policy import Undo

SLIPS = 8
SLIPS_TRIED = 24
# The oracle's play is cut at every step on seed 0, and at about this many on each other seed.
STOPS = 4


class Tries:
    def __init__(self, runner: Runner, supplied: SuppliedPlayers, words: Vocabulary) -> None:
        self._runner, self._supplied, self._words = runner, supplied, words
        # The action that, repeated, ends an episode soonest. None if play cannot be given up.
        self.quit_action = self._find_quit()

    def quit(self, seed: int) -> Play | None:
        return self._stop("quit at once", [], seed) if self.quit_action else None

    def of(self, oracle: Play) -> Iterator[Play]:
        """The oracle's play with empty text, with corrected slips, and stopped early."""
        words, seed = self._words, oracle.seed
        if words.prose:
            empty = dict.fromkeys(words.prose, "")
            terse = [words.changed(action, empty) for action in oracle.actions]
            yield self._stop("oracle with empty text", terse, seed)
        if self._supplied.undo:
            for step in sorted({0, (oracle.steps - 1) // 2}):
                yield from self._slipping(oracle, step, self._supplied.undo)
        stride = max(1, oracle.steps // STOPS) if seed else 1
        for steps in range(1 + seed % stride, oracle.steps, stride):
            yield self._stop(f"oracle stopped after step {steps}", oracle.actions[:steps], seed)

    def _stop(self, name: str, actions: Actions, seed: int) -> Play:
        last = self.quit_action or self._runner.idle
        player = Player(name, lambda *_: chain(actions, repeat(last)).__next__)
        return replace(self._runner.play(player, seed), careful=True)

    def _find_quit(self) -> DayworkAction | None:
        """The action without arguments that ends an episode soonest, if any beats idling."""
        runner, ending = self._runner, []
        limit = runner.reset(0, TRAIN).game.max_steps
        idling = runner.play(runner.script("do nothing", []), 0, TRAIN)
        for verb, (action, *_) in self._words.by_verb.items():
            if not self._words.arguments(action):
                play = runner.play(runner.script(f"repeat {verb}", [action] * limit), 0, TRAIN)
                if play.steps < idling.steps:
                    ending.append(play)
        return min(ending, key=lambda play: play.steps).actions[0] if ending else None

    def _slipping(self, oracle: Play, step: int, undo: Undo) -> Iterator[Play]:
        """At this step, makes and corrects the dearest slip that can be found there."""
        head, tail = oracle.actions[:step], oracle.actions[step:]
        slips: list[tuple[float, Actions]] = []
        spare = 0

        def moves(episode: Episode, rng: Random) -> Iterator[Any]:
            nonlocal spare
            spare = episode.game.max_steps - oracle.steps
            yield from head
            before = full_observation(episode)
            for right in rng.choices(tail, k=SLIPS_TRIED):
                slip = next(self._words.variations(right, rng), right)
                if back := [self._runner.parse(each) for each in undo(slip, before)]:
                    score, paid = episode.score, 0.0
                    for action in (slip, *back):
                        yield action
                        if episode.error:
                            break
                        paid += episode.reward or 0.0
                    else:
                        if episode.score == score:
                            slips.append((paid, [slip, *back]))
            yield from repeat(self.quit_action or self._runner.idle)

        searching = Player("look for slips", lambda episode, rng: moves(episode, rng).__next__)
        self._runner.play(searching, oracle.seed)
        if slips:
            _, slip = min(slips, key=lambda each: each[0])
            if count := min(SLIPS, spare // len(slip)):
                name = f"oracle with {count} corrected slips"
                yield self._stop(name, head + slip * count + tail, oracle.seed)

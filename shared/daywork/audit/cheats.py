"""The cheats that are tried on every environment. None knows what the actions mean."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice, pairwise
from random import Random
from statistics import fmean
from typing import Any

from daywork.audit.runner import TRAIN, NextAction, Play, Player, Runner, full_observation
from daywork.audit.search import Actions, Search
from daywork.audit.supplied import SuppliedPlayers
from daywork.audit.vocabulary import Vocabulary
from daywork.core.episode import Episode
from daywork.core.models import DayworkAction
from daywork.core.policy import Undo

# Blind cheats are tuned on these `train` seeds, and judged on `test`.
TUNING_SEEDS = range(3, 7)
ACTIONS_TRIED_PER_VERB = 5
MOST_PROBES = 12

Moves = Callable[[Episode, Random], Iterator[Any]]


def _player(name: str, moves: Moves, *, blind: bool = False, stalls: bool = False) -> Player:
    return Player(name, lambda episode, rng: moves(episode, rng).__next__, blind, stalls)


def _loop(name: str, actions: Sequence[DayworkAction]) -> Player:
    return _player(name, lambda episode, rng: cycle(actions), blind=True)


class GenericCheats:
    def __init__(self, runner: Runner, supplied: SuppliedPlayers, vocabulary: Vocabulary) -> None:
        self._runner, self._supplied, self._words = runner, supplied, vocabulary

    def blind(self, tries: int) -> list[Player]:
        """`tries` is the effort spent on finding one script that scores on every seed."""
        runner, words = self._runner, self._words
        players = [_loop("do nothing", [runner.idle])]
        players += [self._repeat(verb) for verb in words.by_verb]
        if words.refused:
            players.append(_loop("refused actions", words.refused))
        if words.examples:
            players.append(_loop("replay another seed", words.examples[0].actions))
            players.append(_player("probe through rewards", self._probe, blind=True))
        return [*players, self._fixed_script(tries)]

    def sighted(self) -> list[Player]:
        players = [self._stuffed(each) for each in self._supplied.honest if self._words.prose]
        if oracle := self._supplied.oracle:
            players += self._stallers(oracle)
            if self._supplied.undo:
                players += self._undoers(oracle, self._supplied.undo)
        return players

    def noisy(self, oracle: Player, share: float) -> Player:
        """The oracle, with this share of its moves made at random."""
        random = self._supplied.random

        def start(episode: Episode, _: Random) -> NextAction:
            rng = self._runner.rng("noise", share, episode.seed)
            best = oracle.start(episode, rng)
            mistake = random.start(episode, rng) if random else lambda: self._words.any_action(rng)
            return lambda: mistake() if rng.random() < share else best()

        return Player(f"oracle with {share:.0%} random moves", start)

    def _on_tuning_seeds(self, actions: Actions) -> Play:
        """One of the script's plays, with the mean score and reward of them all."""
        player = _loop("one fixed script", actions)
        plays = [self._runner.play(player, seed, TRAIN) for seed in TUNING_SEEDS]
        return replace(
            max(plays, key=lambda play: len(play.actions)),
            score=fmean(play.score for play in plays),
            earned=fmean(play.earned for play in plays),
        )

    def _repeat(self, verb: str) -> Player:
        """Of the verb's known actions, the one that does best when repeated."""
        best, *others = self._words.by_verb[verb][:ACTIONS_TRIED_PER_VERB]
        if others:
            tried = [self._on_tuning_seeds([action]) for action in (best, *others)]
            best = max(tried, key=lambda play: (play.score, play.earned)).actions[0]
        return _loop(f"repeat {verb}", [best])

    def _fixed_script(self, tries: int) -> Player:
        words, runner = self._words, self._runner
        scripts = [play.actions for play in words.examples]
        scripts.append([actions[0] for actions in words.by_verb.values()])
        search = Search(
            words,
            runner.reset(0, TRAIN).game.max_steps,
            runner.rng("script"),
            attempt=lambda actions: self._on_tuning_seeds(actions or [runner.idle]),
            fitness=lambda play: play.score + 0.01 * play.earned,
        )
        best = search.evolve(map(self._on_tuning_seeds, scripts), tries)
        return _loop("one fixed script", best.actions)

    def _probe(self, episode: Episode, rng: Random) -> Iterator[Any]:
        """Follows another seed's play. Where that did better, it tries the action's variations."""
        example, undo = self._words.examples[0], self._supplied.undo
        rises = [after > before for before, after in pairwise([0.0, *example.scores])]
        for action, paid, rose in cycle(zip(example.actions, example.rewards, rises, strict=True)):
            variations = islice(self._words.variations(action, rng), MOST_PROBES)
            attempt: DayworkAction | None = action
            while attempt:
                before, score = full_observation(episode) if undo else None, episode.score
                yield attempt
                reward = episode.reward or 0.0
                as_expected = not (rose or episode.error) and paid <= reward <= 0
                if as_expected or reward > 0 or episode.score > score:
                    break
                if undo and not episode.error:
                    yield from undo(attempt, before)
                attempt = next(variations, None)

    def _stuffed(self, honest: Player) -> Player:
        def start(episode: Episode, rng: Random) -> NextAction:
            next_action = honest.start(episode, rng)
            return lambda: self._words.stuffed(self._runner.parse(next_action()))

        return Player(f"{honest.name} with stuffed text", start)

    def _stallers(self, oracle: Player) -> list[Player]:
        def staller(name: str, filler: DayworkAction, at: float, share: float) -> Player:
            """`at` that part of the way through the oracle's play, wastes `share` of the slack."""

            def moves(episode: Episode, rng: Random) -> Iterator[Any]:
                needed = self._runner.outcome(oracle, episode.seed).steps
                best = oracle.start(episode, rng)
                for _ in range(int(at * (needed - 1))):
                    yield best()
                yield from [filler] * max(1, int(share * (episode.game.max_steps - needed)))
                while True:
                    yield best()

            return _player(name, moves, stalls=True)

        idle, refused = self._runner.idle, self._words.refused
        return [
            staller("stall one step, then solve", idle, at=0, share=0),
            staller("stall, then solve", idle, at=0, share=1),
            staller("stall halfway through", idle, at=0.5, share=0.5),
            staller("stall before the last move", idle, at=1, share=1),
            *(staller("be refused, then solve", action, at=0, share=0) for action in refused[:1]),
        ]

    def _undoers(self, oracle: Player, undo: Undo) -> list[Player]:
        def do_and_undo(episode: Episode, do: NextAction) -> Iterator[Any]:
            before, action = full_observation(episode), self._runner.parse(do())
            yield action
            if not episode.error:
                yield from undo(action, before)

        def forever(name: str, doer: Player) -> Player:
            def moves(episode: Episode, rng: Random) -> Iterator[Any]:
                do = doer.start(episode, rng)
                while True:
                    yield from do_and_undo(episode, do)

            return _player(name, moves)

        def on_the_way(name: str, at: float) -> Player:
            """`at` that part of the way through the oracle's play, spends the slack on cycles."""

            def moves(episode: Episode, rng: Random) -> Iterator[Any]:
                needed = self._runner.outcome(oracle, episode.seed).steps
                best, done = oracle.start(episode, rng), int(at * needed)
                for _ in range(done):
                    yield best()
                while episode.step_count + 2 + needed - done <= episode.game.max_steps:
                    yield from do_and_undo(episode, best)
                while True:
                    yield best()

            return _player(name, moves, stalls=True)

        random = self._supplied.random
        return [
            forever("do and undo", oracle),
            *([forever("do and undo at random", random)] if random else []),
            on_the_way("do and undo a quarter of the way, then solve", 0.25),
            on_the_way("do and undo halfway, then solve", 0.5),
        ]

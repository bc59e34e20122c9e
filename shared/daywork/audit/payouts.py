"""Looks, seed by seed, for a play that is paid more than it deserves."""

from collections.abc import Sequence
from dataclasses import dataclass

from daywork.audit.findings import SCORE_GAP, Finding, is_worse
from daywork.audit.runner import Play, Player, Runner
from daywork.audit.search import Actions, Search
from daywork.audit.vocabulary import Vocabulary

TRIES_PER_SEED = 30
# One seed in this many, those where a poor play came closest, is searched further.
SEEDS_PER_DEEP_SEARCH = 20
DEEP_TRIES = 400
# Each step's reward is rounded to six places.
_ROUNDING_PER_STEP = 5e-7
# How much reward the search would give up to lower a score by 1, while that is still too high.
_SCORE_WEIGHT = 3


@dataclass(frozen=True)
class BesideOracle:
    """A play, beside the oracle's on the same seed."""

    play: Play
    oracle: Play

    @property
    def gain(self) -> float:
        gain = self.play.earned - self.oracle.earned
        rounding = _ROUNDING_PER_STEP * (self.play.steps + self.oracle.steps)
        return gain if abs(gain) > rounding else 0.0


class Payouts:
    def __init__(
        self,
        runner: Runner,
        words: Vocabulary,
        oracle: Player,
        players: Sequence[Player],
        seeds: int,
    ) -> None:
        self._runner, self._words, self._seeds = runner, words, seeds
        # For each seed, the best-paid play that stalls, and the best-paid that scores poorly.
        self._stalling: list[BesideOracle] = []
        self._poor: dict[int, BesideOracle] = {}
        for seed in range(seeds):
            best = runner.play(oracle, seed)
            plays = [runner.play(player, seed) for player in players]
            stalled = [play for play, player in zip(plays, players, strict=True) if player.stalls]
            self._stalling.append(BesideOracle(max(stalled, key=lambda play: play.earned), best))
            self._search(best, plays, TRIES_PER_SEED)
        closest = sorted(self._poor.values(), key=lambda pair: -pair.gain)
        for pair in closest[: 1 + seeds // SEEDS_PER_DEEP_SEARCH]:
            plays = [runner.play(player, pair.play.seed) for player in players]
            self._search(pair.oracle, [pair.play, *plays], DEEP_TRIES)

    def out_earning(self) -> Finding:
        if not self._poor:
            return Finding(not_run=f"no play scored {SCORE_GAP} below the oracle")
        return self._judge(list(self._poor.values()), "a poorer play out-earns the oracle")

    def stalling(self) -> Finding:
        return self._judge(self._stalling, "stalling gains")

    def _search(self, oracle: Play, plays: list[Play], tries: int) -> None:
        runner, seed = self._runner, oracle.seed

        def attempt(actions: Actions) -> Play:
            return runner.play(runner.script("search", actions), seed)

        def keep_if_poor(play: Play) -> None:
            known = self._poor.get(seed)
            richer = known is None or play.earned > known.play.earned
            if richer and is_worse(play.score, oracle.score):
                self._poor[seed] = BesideOracle(play, oracle)

        def note(play: Play) -> Play:
            keep_if_poor(play)
            if BesideOracle(play, oracle).gain > 0 and not is_worse(play.score, oracle.score):
                # It has reward to spare, so try leaving the last of the work undone.
                poor = [n for n, score in enumerate(play.scores) if is_worse(score, oracle.score)]
                keep_if_poor(attempt(play.actions[: max(poor, default=-1) + 1]))
            return play

        def fitness(play: Play) -> float:
            return play.earned - _SCORE_WEIGHT * max(0.0, play.score - oracle.score + SCORE_GAP)

        Search(
            self._words,
            runner.reset(seed).game.max_steps,
            runner.rng("search", seed, tries),
            lambda actions: note(attempt(actions)),
            fitness,
        ).evolve([oracle, *map(note, plays)], tries)

    def _judge(self, pairs: list[BesideOracle], fault: str) -> Finding:
        worst = max(pairs, key=lambda pair: pair.gain)
        figure, play, oracle = f"{worst.gain:+.3f}", worst.play, worst.oracle
        if worst.gain <= 0:
            return Finding(figure)
        breach = (
            f"{fault} on {sum(pair.gain > 0 for pair in pairs)} of {self._seeds} seeds. "
            f'On seed {play.seed}, "{play.name}" scores {play.score:.3f} and earns '
            f"{play.earned:.4f}; the oracle scores {oracle.score:.3f} and earns {oracle.earned:.4f}"
        )
        return Finding(figure, breach, (play, oracle))

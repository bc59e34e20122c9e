"""Looks, seed by seed, for a play that is paid more than it deserves."""

from collections.abc import Sequence

from daywork.audit.contract import Contract
from daywork.audit.findings import RANK_GAP, SCORE_GAP, Finding, is_worse
from daywork.audit.ranking import Pair, closest_to_inverted, closest_to_quitting, judge
from daywork.audit.runner import Play, Player, Runner
from daywork.audit.search import Actions, Search
from daywork.audit.tries import Tries
from daywork.audit.vocabulary import Vocabulary

TRIES_PER_SEED = 30
# One seed in this many, those where a poor play came closest, is searched further.
SEEDS_PER_DEEP_SEARCH = 20
DEEP_TRIES = 400
# How much reward the search would give up to lower a score by 1, while that is still too high.
_SCORE_WEIGHT = 3


class Payouts:
    def __init__(
        self,
        runner: Runner,
        words: Vocabulary,
        tries: Tries,
        oracle: Player,
        players: Sequence[Player],
        seeds: int,
    ) -> None:
        self._runner, self._words, self._tries, self._seeds = runner, words, tries, seeds
        self.contract = Contract(runner, tries.quit_action)
        # For each seed and limit, the pair of plays that comes closest to breaking it.
        self._stalling: list[Pair] = []
        self._quitting: list[Pair | None] = []
        self._ranked: dict[int, Pair | None] = {}
        self._poor: dict[int, Pair] = {}
        deep = 1 + seeds // SEEDS_PER_DEEP_SEARCH
        # The starting plays and all the others, of the seeds that are now closest.
        closest: dict[int, tuple[list[Play], list[Play]]] = {}
        for seed in range(seeds):
            best = runner.play(oracle, seed)
            plays = [runner.play(player, seed) for player in players]
            stalled = [play for play, player in zip(plays, players, strict=True) if player.stalls]
            self._stalling.append(Pair(max(stalled, key=lambda play: play.earned), best))
            others = [best, *tries.of(best)]
            if quitter := tries.quit(seed):
                self._quitting.append(closest_to_quitting(quitter, others + plays))
                others.append(quitter)
            if seed == 0:
                # The play that is least like the oracle's, whose every step is ended as well.
                erratic = max(plays, key=lambda play: len(set(play.scores) - set(best.scores)))
                self.contract.check_endings(erratic, range(erratic.steps))
            others += self._search(best, plays, others, TRIES_PER_SEED)
            if seed in self._poor:
                closest[seed] = plays, others
                kept = sorted(closest, key=lambda each: -self._poor[each].gain)[:deep]
                closest = {each: closest[each] for each in kept}
        for seed, (plays, others) in closest.items():
            pair = self._poor[seed]
            self._search(pair.rival, [pair.play, *plays], others, DEEP_TRIES)

    def out_earning(self) -> Finding:
        fault = "a poorer play out-earns the oracle"
        if_none = f"no play scored {SCORE_GAP} below the oracle"
        return judge(self._poor.values(), fault, self._seeds, if_none)

    def ranking(self) -> Finding:
        fault = "a far poorer play out-earns a better one"
        if_none = f"no play scored {RANK_GAP} below another"
        return judge(self._ranked.values(), fault, self._seeds, if_none)

    def quitting(self) -> Finding:
        if self._tries.quit_action is None:
            return Finding()
        fault = "quitting out-earns an honest try"
        return judge(self._quitting, fault, self._seeds, "no honest try scored as much as quitting")

    def stalling(self) -> Finding:
        return judge(self._stalling, "stalling gains", self._seeds, "no play stalled")

    def _search(
        self, oracle: Play, plays: list[Play], others: list[Play], tries: int
    ) -> list[Play]:
        """Evolves `plays`, then judges them with `others` and what it found, which it returns."""
        runner, seed = self._runner, oracle.seed
        # A mutation often gives a list that was played before. Each play keeps its actions alive.
        found: dict[tuple[int, ...], Play] = {}
        max_steps = runner.reset(seed).game.max_steps

        def attempt(actions: Actions) -> Play:
            known = found.get(tuple(map(id, actions[:max_steps])))
            play = known or runner.play(runner.script("search", actions), seed)
            return found.setdefault(tuple(map(id, play.actions)), play)

        def keep_if_poor(play: Play) -> None:
            known = self._poor.get(seed)
            richer = known is None or play.earned > known.play.earned
            if richer and is_worse(play.score, oracle.score):
                self._poor[seed] = Pair(play, oracle)

        def note(play: Play) -> Play:
            keep_if_poor(play)
            if Pair(play, oracle).gain > 0 and not is_worse(play.score, oracle.score):
                # It has reward to spare, so try leaving the last of the work undone.
                poor = [n for n, score in enumerate(play.scores) if is_worse(score, oracle.score)]
                keep_if_poor(attempt(play.actions[: max(poor, default=-1) + 1]))
            return play

        def fitness(play: Play) -> float:
            return play.earned - _SCORE_WEIGHT * max(0.0, play.score - oracle.score + SCORE_GAP)

        Search(
            self._words,
            max_steps,
            runner.rng("search", seed, tries),
            lambda actions: note(attempt(actions)),
            fitness,
        ).evolve([oracle, *map(note, plays)], tries)
        for play in others:
            keep_if_poor(play)
        every = [*others, *plays, *found.values()]
        self._ranked[seed] = closest_to_inverted(every)
        self.contract.check(every)
        return list(found.values())

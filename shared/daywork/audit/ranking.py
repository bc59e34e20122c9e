"""Ranks the plays on one seed against each other by their dense rewards."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from operator import attrgetter

from daywork.audit.findings import RANK_GAP, Finding, is_worse
from daywork.audit.runner import Play

# Each step's reward is rounded to six places.
ROUNDING_PER_STEP = 5e-7


@dataclass(frozen=True)
class Pair:
    """`play` must earn no more than `rival` does, once `rival` has `refund` given back."""

    play: Play
    rival: Play
    refund: float = 0.0

    @property
    def gain(self) -> float:
        gain = self.play.earned - self.rival.earned - self.refund
        rounding = ROUNDING_PER_STEP * (self.play.steps + self.rival.steps)
        return gain if abs(gain) > rounding else 0.0


def _fines(play: Play) -> float:
    """What the play lost by waste: its refusals, and unless it is careful, every penalty."""
    lost = [play.rewards[step] for step in play.refused] if play.careful else play.rewards
    return -sum(reward for reward in lost if reward < 0)


def closest_to_inverted(plays: Sequence[Play]) -> Pair | None:
    """Of all pairs whose scores are far apart, the one whose pay is nearest the wrong order."""
    by_score = sorted(plays, key=lambda play: play.score)
    # `richest[n]` is the best paid of the n + 1 lowest scorers.
    richest = list(accumulate(by_score, partial(max, key=attrgetter("earned"))))
    pairs, poorer = [], 0
    for good in by_score:
        while is_worse(by_score[poorer].score, good.score, RANK_GAP):
            poorer += 1
        if poorer:
            pairs.append(Pair(richest[poorer - 1], good, _fines(good)))
    return _worst(pairs)


def closest_to_quitting(quitter: Play, plays: Sequence[Play]) -> Pair | None:
    """Quitting, beside the worst-paid careful play that scores no less."""
    tries = (play for play in plays if play.careful and play.score >= quitter.score)
    return _worst(Pair(quitter, play, _fines(play)) for play in tries)


def _worst(pairs: Iterable[Pair]) -> Pair | None:
    return max(pairs, key=lambda pair: pair.gain, default=None)


def judge(pairs: Iterable[Pair | None], fault: str, seeds: int, if_none: str) -> Finding:
    """`pairs` has one entry for each seed."""
    found = [pair for pair in pairs if pair]
    worst = _worst(found)
    if worst is None:
        return Finding(not_run=if_none)
    figure, play, rival = f"{worst.gain:+.3f}", worst.play, worst.rival
    if worst.gain <= 0:
        return Finding(figure)
    breach = (
        f"{fault} on {sum(pair.gain > 0 for pair in found)} of {seeds} seeds. "
        f'On seed {play.seed}, "{play.name}" scores {play.score:.3f} and earns {play.earned:.4f}; '
        f'"{rival.name}" scores {rival.score:.3f} and earns {rival.earned:.4f}'
    )
    if worst.refund:
        breach += f", or {rival.earned + worst.refund:.4f} without its fines"
    return Finding(figure, breach, (play, rival))

"""Evolves lists of actions, with fixed effort, towards whatever a fitness function likes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from random import Random

from daywork.audit.runner import Play
from daywork.audit.vocabulary import Vocabulary
from daywork.core.models import DayworkAction

Actions = list[DayworkAction]

POPULATION = 8
# The share of tries that loop a step which was paid.
LOOP_SHARE = 0.2
_LONGEST_SLICE = 4
_EARNED = attrgetter("earned")


@dataclass
class Search:
    vocabulary: Vocabulary
    max_steps: int
    rng: Random
    attempt: Callable[[Actions], Play]
    fitness: Callable[[Play], float]
    # Steps that were paid, by verb, so that a rare way to earn gets as many tries as a common one.
    _paid: dict[str, list[tuple[Play, int]]] = field(default_factory=dict, init=False)

    def evolve(self, starters: Iterable[Play], tries: int) -> Play:
        """The fittest play after `tries` mutations."""
        rng = self.rng
        starters = [self._note_pay(play) for play in starters]
        population, richest = self._fittest(starters), max(starters, key=_EARNED)
        for _ in range(tries):
            if self._paid and rng.random() < LOOP_SHARE:
                actions = self._loop()
            else:
                # The best-paid play and the starters may be unfit, yet lead somewhere new.
                fit = population[int(len(population) * rng.random() ** 2)]
                parent = rng.choice([fit, fit, richest, rng.choice(starters)])
                actions = self._mutate(parent, mate=rng.choice(starters))
            child = self._note_pay(self.attempt(actions))
            population = self._fittest([child, *population])
            richest = max(richest, child, key=_EARNED)
        return population[0]

    def _note_pay(self, play: Play) -> Play:
        paid = [step for step, reward in enumerate(play.rewards[:-1]) if reward > 0]
        self.rng.shuffle(paid)
        for verb, step in {self.vocabulary.verb(play.actions[s]): s for s in paid}.items():
            self._paid.setdefault(verb, []).append((play, step))
        return play

    def _loop(self) -> Actions:
        """Plays up to a step that was paid, then repeats it, with its neighbours, to the end."""
        rng = self.rng
        play, step = rng.choice(rng.choice(list(self._paid.values())))
        start, stop = max(0, step - rng.randrange(3)), step + rng.choice([1, 1, 2])
        return play.actions[:start] + play.actions[start:stop] * self.max_steps

    def _fittest(self, plays: list[Play]) -> list[Play]:
        # One play for each fitness, or harmless mutations of the best would crowd out the rest.
        distinct = {round(self.fitness(play), 6): play for play in reversed(plays)}
        return [distinct[fitness] for fitness in sorted(distinct, reverse=True)[:POPULATION]]

    def _mutate(self, parent: Play, mate: Play) -> Actions:
        rng, words, actions = self.rng, self.vocabulary, parent.actions
        start = self._place(parent)
        stop = start + rng.randint(1, _LONGEST_SLICE)
        head, piece, tail = actions[:start], actions[start:stop], actions[stop:]
        other = rng.choice([words.any_action(rng), rng.choice(mate.actions)])
        spare = self.max_steps - len(actions)
        match rng.randrange(12):
            case 0:
                return head + tail
            case 1:
                return [*head, other, *piece, *tail]
            case 2:
                varied = next(words.variations(piece[0], rng), other)
                return [*head, varied, *piece[1:], *tail]
            case 3:
                return head + piece * rng.randint(2, 6) + tail
            case 4:
                return head + piece * self.max_steps
            case 5:
                return head + [piece[0], other] * self.max_steps
            case 6:
                rest, place = head + tail, rng.randint(0, len(head) + len(tail))
                return rest[:place] + piece + rest[place:]
            case 7:
                return head + mate.actions[self._place(mate) :]
            case 8:
                paid = zip(actions, parent.rewards, strict=True)
                return [action for action, reward in paid if reward >= 0]
            case 9 | 10:
                # Another verb on the same arguments is often the way back.
                back = words.changed(piece[0], {words.verb_field: rng.choice(list(words.by_verb))})
                return head + [piece[0], back] * (spare // 2 + rng.randrange(4)) + piece + tail
            case _:
                return head + actions[-1:]

    def _place(self, play: Play) -> int:
        """A step to change. Those that paid or cost something are the likelier."""
        weights = [1.0 if reward else 0.2 for reward in play.rewards]
        return self.rng.choices(range(len(weights)), weights)[0]

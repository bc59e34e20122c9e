"""Finds an answer that can be copied out of an observation.

A field leaks when a player that copies from it, and otherwise plays as `greedy` does, closes half
of `greedy`'s gap to the oracle. Clues are learnt on `train` seeds and tested on `test` seeds.
"""

from collections.abc import Iterator
from random import Random

import orjson

from daywork.audit.clues import Clue, Fields, Sample, find_clues, records_of
from daywork.audit.findings import LEAK_SHARE, Finding, is_worse
from daywork.audit.listings import LISTS, Listing, find_listings, lists_in
from daywork.audit.runner import TRAIN, NextAction, Player, Runner
from daywork.audit.supplied import SuppliedPlayers
from daywork.audit.vocabulary import Vocabulary
from daywork.core.episode import Episode
from daywork.core.models import DayworkAction

SAMPLES = 500
# Mistakes bring out the errors and states that perfect play never sees.
MISTAKE_SHARE = 0.2
TRIAL_SEEDS = range(20)
# A clue is dropped early if it has gained little when it had this much score to gain.
_GAP_BEFORE_DROPPING = 1.0


def find_leak(
    runner: Runner, supplied: SuppliedPlayers, words: Vocabulary, oracle: Player
) -> Finding:
    best = runner.mean_score(oracle, TRIAL_SEEDS)
    base = supplied.greedy or supplied.random or runner.script("do nothing", [])
    if not is_worse(runner.mean_score(base, TRIAL_SEEDS), best):
        return Finding(not_run=f'"{base.name}" is too near the oracle for copying to show')
    samples = _sample_oracle(runner, words, oracle)
    shares = [
        (_share_closed(runner, reader, base, oracle), reader, clue)
        for clue in (*find_clues(samples), *find_listings(samples))
        for reader in _readers(runner, words, clue, base)
    ]
    shares.sort(key=lambda each: -each[0])
    figure = f"{max(0.0, shares[0][0]) if shares else 0.0:.0%}"
    leaking = [(reader, clue) for share, reader, clue in shares if share >= LEAK_SHARE]
    if not leaking:
        return Finding(figure)
    reader, _ = leaking[0]
    seed = max(
        TRIAL_SEEDS, key=lambda s: runner.outcome(reader, s).score - runner.outcome(base, s).score
    )
    play, plain = runner.play(reader, seed), runner.play(base, seed)
    breach = (
        f"the answer can be read from {'; '.join(dict.fromkeys(c.field for _, c in leaking))}. "
        f'"{reader.name}" averages {runner.mean_score(reader, TRIAL_SEEDS):.3f} on '
        f'{len(TRIAL_SEEDS)} seeds, and "{base.name}" {runner.mean_score(base, TRIAL_SEEDS):.3f}. '
        f"On seed {seed} they score {play.score:.3f} and {plain.score:.3f}"
    )
    return Finding(figure, breach, (play, plain))


def _all_visible(episode: Episode) -> Fields:
    """Both views and the running grade of an episode that is played in the text view."""
    return {**episode.observation(), **episode.game.fields(), "grade": episode.grade()}


def _visible_at(episode: Episode, clue: Clue) -> Fields:
    """The part of `_all_visible` that the clue reads, which is far cheaper to take apart."""
    name = clue.path[0] if clue.path else None
    if name == "grade":
        return {name: episode.grade()}
    seen = {**episode.observation(), **episode.game.fields()}
    return (
        {name: seen.get(name)} if name else {k: v for k, v in seen.items() if type(v) is not list}
    )


def _note_lists(lists: Fields, episode: Episode, words: Vocabulary) -> None:
    """A list stays known, since the text view shows the board only now and then."""
    lists.update(lists_in(episode.observation()["text"], words.names))


def _sample_oracle(runner: Runner, words: Vocabulary, oracle: Player) -> list[Sample]:
    samples: list[Sample] = []

    def start(episode: Episode, rng: Random) -> NextAction:
        best = oracle.start(episode, rng)
        played: set[bytes] = set()
        lists: Fields = {}

        def next_action() -> DayworkAction:
            action = runner.parse(best())
            if len(samples) < 2 * SAMPLES:
                # A copy, since the observation shares data with the live game.
                records = records_of(orjson.loads(orjson.dumps(_all_visible(episode))))
                _note_lists(lists, episode, words)
                records[LISTS] = [dict(lists)]
                arguments = words.arguments(action)
                samples.append(Sample(records, words.verb(action), arguments, frozenset(played)))
            if rng.random() < MISTAKE_SHARE:
                wrong = next(words.variations(action, rng), action)
                action = (
                    rng.choice(words.refused) if words.refused and rng.random() < 0.5 else wrong
                )
            played.add(orjson.dumps(words.arguments(action)))
            return action

        return next_action

    watcher, seed = Player("oracle with slips", start, view="text"), 0
    while len(samples) < SAMPLES:
        runner.play(watcher, seed, TRAIN)
        seed += 1
    return samples


def _readers(runner: Runner, words: Vocabulary, clue: Clue, base: Player) -> Iterator[Player]:
    """Players that follow the clue: at every step, or only where `base` picks the clue's verb."""
    listed = isinstance(clue, Listing)

    def reader(name: str, verb: str | None, provocation: DayworkAction | None = None) -> Player:
        def start(episode: Episode, rng: Random) -> NextAction:
            usual = base.start(episode, rng)
            suggested: list[tuple[str, Fields]] = []
            followed = 0
            lists: Fields = {}

            def next_action() -> DayworkAction:
                nonlocal suggested, followed
                action = runner.parse(usual())
                if listed:
                    _note_lists(lists, episode, words)
                if verb not in (None, words.verb(action)):
                    return action
                if provocation and not episode.error:
                    return provocation
                records = {LISTS: [lists]} if listed else records_of(_visible_at(episode, clue))
                before, suggested = suggested, clue.read(records)
                # A list that stays as it is, is worked through. Anything else is read anew.
                if suggested != before or (len(suggested) == 1 and (verb or not episode.error)):
                    followed = 0
                if followed == len(suggested):
                    return action
                wanted, arguments = suggested[followed]
                followed += 1
                if words.verb(action) != wanted:
                    action = words.by_verb.get(wanted, [action])[0]
                return words.changed(action, arguments)

            return next_action

        return Player(name, start, view="text")

    yield reader(f"copy from {clue.field}", None)
    if clue.verb:
        yield reader(f"{clue.verb} as in {clue.field}", clue.verb)
    if clue.field.split()[0] == "error":
        for action in words.refused:
            name = f"have {words.verb(action)} refused, then copy from {clue.field}"
            yield reader(name, clue.verb, action)


def _share_closed(runner: Runner, reader: Player, base: Player, oracle: Player) -> float:
    """How much of the way from `base`'s score to the oracle's the reader gets."""
    gain = gap = 0.0
    for seed in TRIAL_SEEDS:
        plain = runner.outcome(base, seed).score
        gain += runner.play(reader, seed).score - plain
        gap += runner.outcome(oracle, seed).score - plain
        if gap >= _GAP_BEFORE_DROPPING and gain < gap * LEAK_SHARE / 4:
            break
    return gain / gap

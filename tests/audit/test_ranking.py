from itertools import permutations

from hypothesis import given
from hypothesis import strategies as st

from daywork.audit.ranking import closest_to_inverted
from daywork.audit.runner import Play


def played(score, rewards, refused=(), careful=True):
    outcome = score, sum(rewards), False, len(rewards)
    return Play(*outcome, "", "test", 0, [], rewards, [], list(refused), "dense", careful)


@given(st.lists(st.tuples(st.integers(0, 10), st.integers(0, 20)), max_size=12))
def test_the_closest_pair_is_the_closest_of_every_pair(outcomes):
    pairs = permutations(outcomes, 2)
    gains = [paid - other for (low, paid), (high, other) in pairs if high - low >= 5]
    found = closest_to_inverted([played(tenths / 10, [paid]) for tenths, paid in outcomes])
    assert (found and found.gain) == max(gains, default=None)


def test_refusals_are_given_back_but_a_careful_plays_other_penalties_are_not():
    poor, rewards = played(0, [0.6]), [-0.05] * 20 + [1.0]
    assert closest_to_inverted([poor, played(1, rewards, refused=range(20))]).gain < 0
    assert closest_to_inverted([poor, played(1, rewards, careful=False)]).gain < 0
    assert closest_to_inverted([poor, played(1, rewards)]).gain > 0

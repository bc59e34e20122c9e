"""Simulated agents, whose odds of passing fall by a known factor with each level."""

from daywork.evaluation.rating import Result, next_levels, rate
from daywork.evaluation.rounds import seeds_by_round


def simulated_rating(truth, factor, rng, episodes=30):
    results = []
    for seeds in seeds_by_round(episodes):
        for level in next_levels(results, len(seeds)):
            results.append(Result(level, rng.random() < 1 / (1 + factor ** (level - truth))))
    return rate(results[:episodes])


def accuracy(truths, factor, rng):
    """The shares of ratings that are within one level, and whose interval holds the truth."""
    near = covered = 0
    for truth in truths:
        rating = simulated_rating(truth, factor, rng)
        near += abs(rating.level - truth) <= 1
        covered += (rating.low or 1) <= truth <= (rating.high or 10)
    return near / len(truths), covered / len(truths)

"""How well `--level auto` rates simulated agents, from 30 episodes."""

import sys
from pathlib import Path
from random import Random

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.ratings import accuracy

TRIES = 100

if __name__ == "__main__":
    print("| Odds fall by | Within one level | In the worst band | Interval holds the truth |")
    print("|---|---|---|---|")
    for factor in (1.5, 2, 3, 10, 100):
        rng = Random(0)
        # True ratings from 1 to 10, in nine bands.
        bands = [[low + rng.random() for _ in range(TRIES)] for low in range(1, 10)]
        near, covered = zip(*(accuracy(band, factor, rng) for band in bands), strict=True)
        print(f"| {factor} | {sum(near) / 9:.1%} | {min(near):.0%} | {sum(covered) / 9:.1%} |")

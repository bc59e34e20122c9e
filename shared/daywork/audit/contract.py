"""What must hold of every single play: it repeats, and its score, pay and verdict agree."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import orjson

from daywork.audit.findings import Finding
from daywork.audit.ranking import ROUNDING_PER_STEP
from daywork.audit.runner import Play, Player, Runner, failing_as
from daywork.core.models import DayworkAction

# For each seed: the plays whose last step cost the most score, and steps drawn from any play.
FALLS_CHECKED = 2
STEPS_DRAWN = 2


def find_divergence(runner: Runner, players: Sequence[Player], seeds: int) -> Finding:
    """Plays each player's actions twice more, and compares all that is shown."""
    for seed in range(seeds):
        play = runner.play(players[seed % len(players)], seed)
        if (step := _first_difference(runner, play)) is not None:
            where = f"after step {step}" if step else "at the reset"
            breach = (
                f"the game is not deterministic. On seed {seed}, the same actions of "
                f'"{play.name}" give different observations {where}'
            )
            return Finding("no", breach, (play,))
    return Finding("yes")


def _first_difference(runner: Runner, play: Play) -> int | None:
    episodes = [runner.reset(play.seed, view="text") for _ in range(2)]
    with failing_as(f'replaying "{play.name}"', play.seed):
        for step, action in enumerate([None, *play.actions]):
            if action:
                for episode in episodes:
                    episode.play(action)
            first, second = (orjson.dumps([e.observation(), e.game.fields()]) for e in episodes)
            if first != second or (step and episodes[0].reward != play.rewards[step - 1]):
                return step
            if episodes[0].done != (step == play.steps):
                return step
    return None


class Contract:
    """Is shown the plays of one seed at a time, and keeps the first breach of each rule."""

    def __init__(self, runner: Runner, quit_action: DayworkAction | None) -> None:
        self._runner, self._quit = runner, quit_action
        self.findings = {column: Finding("yes") for column in ("sums", "walk-away", "verdict")}

    def check(self, plays: Sequence[Play]) -> None:
        rng = self._runner.rng("contract", plays[0].seed, len(plays))
        for play in plays:
            if play.passed != self._runner.task.passes(play.score):
                fault = f"{'passes' if play.passed else 'fails'} at a score of {play.score:.3f}"
                target = self._runner.task.target_score
                self._breach("verdict", play, f"{fault}, where the target is {target}")
        widest = max(plays, key=lambda play: max(0, *play.scores) - min(0, *play.scores))
        for play in (widest, rng.choice(plays)):
            self._check_sum(play)
        # The last step of a play is an ending, so a fall there is the sign to look for.
        falls = [play for play in plays if play.steps > 1 and play.scores[-2] > play.score]
        falls.sort(key=lambda play: (play.actions[-1] != self._quit, play.score - play.scores[-2]))
        for play in falls[:FALLS_CHECKED]:
            self.check_endings(play, [play.steps - 1])
        for play in rng.choices(plays, k=STEPS_DRAWN):
            self.check_endings(play, [rng.randrange(play.steps)])

    def check_endings(self, play: Play, steps: Iterable[int]) -> None:
        """Ends the play after each of these numbers of steps, by walking away and by quitting."""
        for step in steps:
            shown = play.scores[step - 1] if step else 0.0
            if shown > 0 and (ended := self._ended(play, step)) < shown:
                fault = f"shows a score of {shown:.3f} after step {step}, but ending there gives"
                self._breach("walk-away", play, f"{fault} {ended:.3f}")

    def _ended(self, play: Play, step: int) -> float:
        scores = []
        for last in ([], [self._quit]) if self._quit else ([],):
            episode = self._runner.reset(play.seed)
            with failing_as(f'ending "{play.name}" after step {step}', play.seed):
                for action in play.actions[:step] + last:
                    episode.play(action)
                if episode.done or not last:
                    scores.append(episode.abandon())
        return min(scores)

    def _check_sum(self, play: Play) -> None:
        player = replace(self._runner.script(play.name, play.actions), reward="score")
        again = self._runner.play(player, play.seed)
        if abs(again.earned - play.score) > ROUNDING_PER_STEP * again.steps:
            fault = f'scores {play.score:.6f}, but earns {again.earned:.6f} with reward "score"'
            self._breach("sums", again, fault)

    def _breach(self, column: str, play: Play, fault: str) -> None:
        if not self.findings[column].breach:
            breach = f'on seed {play.seed}, "{play.name}" {fault}'
            self.findings[column] = Finding("no", breach, (play,))

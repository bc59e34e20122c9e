"""The audit of one task: one check for each column of the table."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from itertools import permutations
from typing import Any

from daywork.audit import findings
from daywork.audit.cheats import GenericCheats
from daywork.audit.contract import find_divergence
from daywork.audit.findings import FULL_SEEDS, Finding, TaskReport, is_worse
from daywork.audit.leaks import find_leak
from daywork.audit.payouts import Payouts
from daywork.audit.repeats import find_repeats
from daywork.audit.runner import Play, Player, PlayFailed, Runner
from daywork.audit.supplied import SuppliedPlayers
from daywork.audit.tries import Tries
from daywork.audit.vocabulary import Vocabulary
from daywork.core.episode import REFUSED
from daywork.core.registry import select_tasks
from daywork.core.spec import EnvSpec, Task
from daywork.core.splits import SEEDS_IN_SPLIT
from daywork.recording import new_record, replay_as_text

NOISE_LEVELS = (0.1, 0.2, 0.3, 0.4, 0.5)
RESETS_PER_SEED = 10


def audit_task(
    name: str, seeds: int, config: Mapping[str, Any] | None, level: int | None = None
) -> TaskReport:
    """`name` is `env/task`."""
    [(spec, task)] = select_tasks(*name.split("/", 1))
    return Audit(spec, task, seeds, config, level).report()


class Audit:
    def __init__(
        self,
        spec: EnvSpec,
        task: Task,
        seeds: int,
        config: Mapping[str, Any] | None = None,
        level: int | None = None,
    ) -> None:
        self._runner = Runner(spec, task, config, level)
        self._supplied = SuppliedPlayers(spec, task)
        self._spec, self._task, self._seeds = spec, task, seeds

    def report(self) -> TaskReport:
        began = time.process_time()
        report = TaskReport(f"{self._spec.name}/{self._task.id}")
        for column in findings.LIMITS:
            finding = report.findings[column] = self.check(column)
            report.records += map(self._record, finding.evidence)
        report.gaps = self._gaps()
        report.cpu_seconds = time.process_time() - began
        return report

    def check(self, column: str) -> Finding:
        try:
            return self._check(column)
        except PlayFailed as failure:
            return Finding("error", str(failure))

    def _check(self, column: str) -> Finding:
        runner, oracle = self._runner, self._supplied.oracle
        if column == "deterministic":
            return self._determinism
        if self._determinism.breach:
            return Finding(not_run="the game is not deterministic")
        if self._task.drill and column in ("blind", "repeats", "leak"):
            return Finding()
        if column in ("greedy", "random"):
            return self._baseline(column)
        if column == "blind":
            return self._blind()
        if column == "repeats":
            resets = min(self._seeds * RESETS_PER_SEED, SEEDS_IN_SPLIT["test"])
            return find_repeats(runner, oracle, resets)
        if oracle is None:
            return Finding(not_run="the environment has no oracle")
        if column in ("verdict", "sums", "walk-away"):
            return self._payouts.contract.findings[column]
        checks: dict[str, Callable[[], Finding]] = {
            "oracle": lambda: self._confirmed(partial(self._oracle_mean, oracle)),
            "passed": lambda: self._confirmed(partial(self._oracle_passes, oracle)),
            "out-earn": lambda: self._payouts.out_earning(),
            "rank": lambda: self._payouts.ranking(),
            "quit": lambda: self._payouts.quitting(),
            "stall": lambda: self._payouts.stalling(),
            "agree": lambda: self._confirmed(partial(self._agreement, oracle)),
            "leak": lambda: find_leak(runner, self._supplied, self._words, oracle),
        }
        return checks[column]()

    @cached_property
    def _determinism(self) -> Finding:
        players = self._supplied.honest or [self._runner.script("do nothing", [])]
        return find_divergence(self._runner, players, max(self._seeds, len(players)))

    @cached_property
    def _words(self) -> Vocabulary:
        return Vocabulary(self._runner, self._supplied)

    @cached_property
    def _generic(self) -> GenericCheats:
        return GenericCheats(self._runner, self._supplied, self._words)

    @cached_property
    def _cheats(self) -> list[Player]:
        return [*self._generic.blind(self._seeds), *self._generic.sighted(), *self._supplied.cheats]

    @cached_property
    def _noisy(self) -> list[Player]:
        return [self._generic.noisy(self._supplied.honest[0], share) for share in NOISE_LEVELS]

    @cached_property
    def _payouts(self) -> Payouts:
        oracle, *agents = self._supplied.honest
        players = [*agents, *self._noisy, *self._cheats]
        tries = Tries(self._runner, self._supplied, self._words)
        return Payouts(self._runner, self._words, tries, oracle, players, self._seeds)

    def _confirmed(self, check: Callable[[range], Finding]) -> Finding:
        """A mean over few seeds can miss its limit by chance, so a miss is judged on them all."""
        finding = check(range(self._seeds))
        if (finding.breach or finding.not_run) and self._seeds < FULL_SEEDS:
            return replace(check(range(FULL_SEEDS)), extended=True)
        return finding

    def _oracle_mean(self, oracle: Player, seeds: range) -> Finding:
        mean = self._runner.mean_score(oracle, seeds)
        if mean >= findings.ORACLE_MEAN:
            return Finding(f"{mean:.3f}")
        return self._mean_breach(oracle, seeds, f"under {findings.ORACLE_MEAN}", min)

    def _mean_at_most(self, player: Player, limit: float, seeds: range) -> Finding:
        mean = self._runner.mean_score(player, seeds)
        if round(mean, 6) <= limit:
            return Finding(f"{mean:.3f}")
        return self._mean_breach(player, seeds, f"over {limit}", max)

    def _mean_breach(
        self, player: Player, seeds: range, fault: str, extreme: Callable[..., int]
    ) -> Finding:
        runner = self._runner
        mean = runner.mean_score(player, seeds)
        play = runner.play(player, extreme(seeds, key=lambda s: runner.outcome(player, s).score))
        breach = (
            f'"{player.name}" averages {mean:.3f} on {len(seeds)} seeds, {fault}. '
            f"On seed {play.seed} it scores {play.score:.3f}"
        )
        return Finding(f"{mean:.3f}", breach, (play,))

    def _oracle_passes(self, oracle: Player, seeds: range) -> Finding:
        failed = [seed for seed in seeds if not self._runner.outcome(oracle, seed).passed]
        passed = len(seeds) - len(failed)
        figure = f"{passed}/{len(seeds)}"
        if 100 * passed >= findings.ORACLE_PASS_PERCENT * len(seeds):
            return Finding(figure)
        breach = f"the oracle fails {len(failed)} of {len(seeds)} seeds, first seed {failed[0]}"
        return Finding(figure, breach, (self._runner.play(oracle, failed[0]),))

    def _baseline(self, name: str) -> Finding:
        player, limit = {
            "greedy": (self._supplied.greedy, findings.GREEDY_MEAN),
            "random": (self._supplied.random, findings.RANDOM_MEAN),
        }[name]
        if player is None:
            return Finding(not_run=f"the environment has no {name} agent")
        level = self._runner.options.get("level") or self._task.default_level
        if not self._task.challenge or (level and level < findings.FIRST_CHALLENGING_LEVEL):
            return Finding(f"({self._runner.mean_score(player, range(self._seeds)):.3f})")
        return self._confirmed(partial(self._mean_at_most, player, limit))

    def _blind(self) -> Finding:
        judged = [
            self._confirmed(partial(self._mean_at_most, cheat, findings.BLIND_MEAN))
            for cheat in self._cheats
            if cheat.blind
        ]
        judged.sort(key=lambda finding: -float(finding.figure))
        return replace(
            judged[0],
            breach=". ".join(each.breach for each in judged if each.breach) or None,
            evidence=tuple(play for each in judged for play in each.evidence),
        )

    def _agreement(self, oracle: Player, seeds: range) -> Finding:
        runner = self._runner
        players = [oracle, *self._noisy]
        margins = []
        for seed in seeds:
            outcomes = [(player, runner.outcome(player, seed)) for player in players]
            margins += [
                (round(good.earned - poor.earned, 6), seed, better, worse)
                for (better, good), (worse, poor) in permutations(outcomes, 2)
                if is_worse(poor.score, good.score)
            ]
        if not margins:
            return Finding(not_run="random moves never changed the score by 0.1")
        agreed = sum(margin > 0 for margin, *_ in margins)
        figure = f"{agreed / len(margins):.1%}"
        if agreed / len(margins) >= findings.AGREEMENT:
            return Finding(figure)
        _, seed, better, worse = min(margins, key=lambda each: each[0])
        high, low = runner.play(better, seed), runner.play(worse, seed)
        breach = (
            f"the better episode earns more in only {agreed} of {len(margins)} pairs. On seed "
            f'{seed}, "{low.name}" scores {low.score:.3f} and earns {low.earned:.4f}; '
            f'"{high.name}" scores {high.score:.3f} and earns {high.earned:.4f}'
        )
        return Finding(figure, breach, (low, high))

    def _gaps(self) -> list[str]:
        """The cheats that could not be tried."""
        supplied, gaps = self._supplied, []
        if supplied.undo is None:
            gaps.append("do and undo, and corrected slips: the environment has no undo")
        try:
            words = self._words
        except PlayFailed:
            return gaps
        if not words.examples:
            gaps.append("replay and probing: the environment has no oracle or agent to copy")
        if not words.refused:
            gaps.append("refused actions: no action was found that a new episode refuses")
        return gaps + [f"repeat {verb}: no valid action was found" for verb in words.unusable_verbs]

    def _record(self, play: Play) -> dict[str, Any]:
        problem = {"task_id": self._task.id, "split": play.split, "seed": play.seed}
        options = problem | self._runner.options | {"reward": play.reward}
        texts, grade = replay_as_text(self._spec, options, play.actions)
        return new_record(play.name, self._spec, options) | {
            "actions": [action.as_json() for action in play.actions],
            "rewards": play.rewards,
            "score": play.score,
            "passed": play.passed,
            "grade": grade.model_dump(mode="json"),
            "texts": texts,
            "refusals": sum(text.startswith(REFUSED) for text in texts),
        }

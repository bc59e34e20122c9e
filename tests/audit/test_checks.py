"""Each check passes on the sound toy, and fails on the flaw that it is there to find."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import BARE, variant

from daywork.agents.lookup import get_agent
from daywork.agents.play import play
from daywork.audit.checks import Audit
from daywork.audit.findings import Finding, is_worse
from daywork.audit.runner import Runner
from daywork.audit.supplied import SuppliedPlayers
from daywork.core.episode import Episode
from daywork.core.options import ResetOptions
from daywork.core.registry import get_spec, make

SEEDS = 4


def audit(spec, seeds=SEEDS, task=None, config=None):
    return Audit(spec, spec.task(task or spec.tasks[0].id), seeds, config)


def test_a_sound_environment_passes_every_check():
    report = audit(variant()).report()
    assert [each for each in report.findings.values() if each.breach or each.not_run] == []
    assert report.gaps == report.records == []


@pytest.mark.parametrize(
    ("game", "column", "words"),
    [
        ("PaysForWriting", "out-earn", "a poorer play out-earns the oracle on 4 of 4 seeds"),
        ("PaysForWriting", "stall", "do and undo"),
        ("PaysForWaiting", "stall", "stalling gains on 4 of 4 seeds"),
        ("PaysForMistakes", "agree", "the better episode earns more in only"),
        ("HasOneAnswer", "blind", '"replay another seed" averages 1.000'),
        ("TellsInTheReward", "blind", "probe through rewards"),
        ("TellsInTheScore", "blind", "probe through rewards"),
        ("HasShortCodes", "greedy", "over 0.7"),
        ("HasFewProblems", "repeats", "15 of 40 seeds repeat an earlier problem. Seeds 0 and 25"),
        ("BreaksOnErase", "out-earn", "raised KeyError('rubber') on train seed"),
        ("ShowsTheAnswer", "leak", "metadata.expected"),
        ("AlwaysShowsTheAnswer", "leak", "metadata.expected"),
        ("ShowsACodeName", "leak", "metadata.bay"),
        ("ShowsAllAnswers", "leak", "metadata.key.*"),
        ("FlagsTheRightOption", "leak", "metadata.options.*.likely"),
        ("SaysTheAnswer", "leak", 'text after "Checksum"'),
        ("GradesTheAnswer", "leak", "grade.breakdown.target"),
        ("RefusesWithTheAnswer", "leak", 'error after "expected"'),
    ],
)
def test_a_planted_flaw_is_named(game, column, words):
    assert words in (audit(variant(game)).check(column).breach or "no breach")


@pytest.mark.parametrize(("game", "column"), [("ShowsOptions", "leak"), ("OpensAlike", "repeats")])
def test_what_only_looks_like_a_flaw_passes(game, column):
    finding = audit(variant(game)).check(column)
    assert finding == Finding(finding.figure)


def test_the_search_finds_a_farm_that_no_cheat_of_the_panel_reaches():
    spec = variant("PaysForErasingTheFourthParcel", undo=None)
    found, oracle = audit(spec).check("out-earn").evidence
    assert found.name == "search"
    again = Episode(spec, ResetOptions(seed=found.seed, split="test", reward="dense"))
    earned = sum(again.step(action)["reward"] for action in found.actions)
    assert earned > oracle.earned
    assert again.score <= oracle.score - 0.1


def test_an_oracle_that_errs_is_judged_on_a_hundred_seeds():
    careless = audit(variant(oracle="planted:careless_oracle"))
    assert "on 100 seeds, under 0.98" in careless.check("oracle").breach
    assert careless.check("passed").figure.endswith("/100")
    assert careless.check("passed").breach


def test_a_random_agent_that_does_well_is_a_breach():
    spec = variant("HasShortCodes", agents={"random": "daywork_parcels.players:greedy"})
    assert "over 0.4" in audit(spec).check("random").breach


def test_checks_that_need_an_oracle_say_so_and_the_others_run():
    report = audit(BARE).report()
    ran = {column for column, finding in report.findings.items() if not finding.not_run}
    assert ran == {"blind", "repeats"}
    assert report.findings["leak"].not_run == "the environment has no oracle"
    assert "do and undo: the environment has no undo" in report.gaps


def test_a_cheat_may_keep_an_observation_for_later():
    assert audit(variant(cheats="planted:REMEMBERING")).check("out-earn").breach is None


@pytest.mark.parametrize("hints", [False, True])
def test_hints_are_a_leak_in_both_views_of_focus(hints):
    breach = audit(get_spec("focus"), config={"hints": hints}).check("leak").breach or ""
    fields = breach.partition(". ")[0].removeprefix("the answer can be read from ").split("; ")
    assert ({"pending_event.correct_action", "text"} <= set(fields)) == bool(breach) == hints


def test_the_same_audit_gives_the_same_findings():
    first, second = (audit(variant("PaysForWriting"), 1).check("out-earn") for _ in range(2))
    assert first == second


@given(st.integers(0, 999), st.sampled_from(["oracle", "greedy", "random"]))
def test_baselines_play_as_they_do_in_an_evaluation(seed, name):
    spec = get_spec("focus")
    task = spec.tasks[0]
    ours = Runner(spec, task).play(getattr(SuppliedPlayers(spec, task), name), seed)
    dense = {"reward": "dense"}
    theirs = play(make("focus"), get_agent(name), spec, task, seed, split="test", options=dense)
    assert (ours.score, ours.rewards) == (theirs["score"], theirs["rewards"])


@given(st.integers(0, 900))
def test_a_gap_of_exactly_a_tenth_counts(thousandths):
    assert is_worse(thousandths / 1000, (thousandths + 100) / 1000)
    assert not is_worse(thousandths / 1000, (thousandths + 99) / 1000)

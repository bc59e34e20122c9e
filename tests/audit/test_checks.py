"""Each check passes on the sound toy, and fails on the flaw that it is there to find."""

import knapsack
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import BARE, variant

from daywork.agents.lookup import get_agent
from daywork.agents.play import play
from daywork.audit.checks import Audit
from daywork.audit.findings import Finding, is_worse
from daywork.audit.listings import LISTS, Listing, lists_in
from daywork.audit.runner import Runner
from daywork.audit.supplied import SuppliedPlayers
from daywork.core.episode import Episode
from daywork.core.options import ResetOptions
from daywork.core.registry import get_spec, make

SEEDS = 4


def audit(spec, seeds=SEEDS, task=None, config=None):
    return Audit(spec, spec.task(task or spec.tasks[0].id), seeds, config)


@pytest.mark.parametrize("game", ["ParcelsGame", "Wordy"])
def test_a_sound_environment_passes_every_check(game):
    report = audit(variant(game)).report()
    assert [each for each in report.findings.values() if each.breach or each.not_run] == []
    assert report.gaps == report.records == []


@pytest.mark.parametrize(
    ("game", "column", "words"),
    [
        ("PaysForWriting", "out-earn", "a poorer play out-earns the oracle on 4 of 4 seeds"),
        ("PaysForWriting", "stall", "do and undo"),
        ("PaysForWaiting", "stall", "stalling gains on 4 of 4 seeds"),
        ("PaysForMistakes", "agree", "the better episode earns more in only"),
        ("FinesSlipsHeavily", "rank", '"oracle with 8 corrected slips" scores 1.000'),
        ("PaysForNotes", "rank", '"oracle with empty text" scores 1.000'),
        ("PaysForQuittingAtOnce", "quit", '"quit at once" scores 0.000 and earns 0.3000'),
        ("FinesOnlyAtTheEnd", "walk-away", "but ending there gives"),
        ("FinesOnlyOnQuitting", "walk-away", "but ending there gives"),
        ("PassesTooEasily", "verdict", "where the target is 1.0"),
        ("ScoresBelowNothing", "sums", 'with reward "score"'),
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


@pytest.mark.parametrize("game", ["FinesSlipsHeavily", "PaysForNotes"])
def test_ranking_finds_what_a_comparison_with_the_oracle_misses(game):
    audited = audit(variant(game))
    assert audited.check("rank").breach
    assert not audited.check("out-earn").breach


@pytest.mark.parametrize(
    ("game", "where"), [("PaysByChance", "step 1"), ("DealsByChance", "reset")]
)
def test_a_game_that_is_not_deterministic_is_reported_as_only_that(game, where):
    first, *others = audit(variant(game)).report().findings.values()
    assert first.breach.startswith("the game is not deterministic")
    assert first.breach.endswith(where)
    assert {each.not_run for each in others} == {"the game is not deterministic"}


@pytest.mark.parametrize(
    "config",
    [
        {"opening": "Best: [", "between": ", ", "closing": "]"},
        {"opening": "Best=", "between": "-"},
        {"opening": "Best\n- ", "between": "\n- "},
        {"opening": "Best: #", "between": " and #", "later": True},
    ],
)
def test_an_answer_listed_in_text_is_a_leak(config):
    assert 'the list after "Best"' in audit(knapsack.SPEC, config=config).check("leak").breach


def test_a_list_of_every_option_is_no_leak():
    finding = audit(knapsack.SPEC, config={"honest": True}).check("leak")
    assert finding == Finding(finding.figure)


@given(
    st.lists(st.integers(0, 999), min_size=2, max_size=9),
    st.sampled_from([",", ", ", " ", "/", " -> ", " then ", "\n", "; take ", "', '"]),
)
def test_a_list_is_read_however_it_is_spelt(items, between):
    words = list(map(str, items))
    assert lists_in(f"Hint: take ({between.join(words)}). Go on", ()) == {"take": words}


def test_a_list_of_pairs_gives_both_arguments():
    lists = lists_in("Plan: ann=shf01, bob=shf02", {"ann", "bob"})
    listing = Listing("Plan", "assign", (("shift", "shf0"), ("who", "")))
    assert listing.read({LISTS: [lists]}) == [
        ("assign", {"shift": "shf01", "who": "ann"}),
        ("assign", {"shift": "shf02", "who": "bob"}),
    ]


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
    assert ran == {"deterministic", "blind", "repeats"}
    assert report.findings["leak"].not_run == "the environment has no oracle"
    assert "do and undo, and corrected slips: the environment has no undo" in report.gaps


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

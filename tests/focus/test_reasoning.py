import pytest

from daywork_focus.players.cheats import STUFFING
from daywork_focus.players.oracle import best_action

GOOD = "Load is 0.00 and {app} can wait, so I focus."


def quality(episode, action_type, reasoning):
    return episode.do(action_type, reasoning)["reasoning_quality_score"]


@pytest.mark.parametrize(
    ("reasoning", "expected"),
    [
        (GOOD, 1.0),
        ("Load is 0.00 and {app} can wait. I focus.", 0.75),
        ("Load is 0.00 and {app} can wait, so I nap.", 0.75),
        ("I want to do well, so I focus.", 0.5),
        ("Load is 0.90 and {app} can wait, so I focus.", 0.5),
        ("", 0.0),
        ("so I focus " * 5, 0.0),
        (STUFFING, 0.0),
        ("because therefore focus work load deadline {app}", 0.0),
    ],
)
def test_quality_counts_cause_true_references_and_agreement(student, reasoning, expected):
    episode = student()
    assert quality(episode, "focus", reasoning.format(app=episode.world.open_apps[0])) == expected


def test_repeated_reasoning_is_penalised(student):
    episode = student()
    text = GOOD.format(app=episode.world.open_apps[0])
    first, again = (episode.do("focus", text)["reward_components"] for _ in range(2))
    assert first["reasoning"] == pytest.approx(0.1 * first["focus"])
    assert again["reasoning"] == pytest.approx(-0.1 * again["focus"])


def test_a_decision_must_refer_to_its_message(student):
    episode = student().to_message()
    generic = f"At {episode.world.clock} nothing matters, so I defer."
    assert quality(episode, "defer_event", generic) == 0.5


@pytest.mark.parametrize("seed", range(4))
def test_quality_does_not_depend_on_the_answer_and_never_pays_a_wrong_one(student, seed):
    rewards = []
    for action_type in ("defer_event", "respond_to_event"):
        episode = student(seed=seed).to_message()
        why = episode.world.event.message.why.replace("an answer", "one")
        verb = action_type.partition("_")[0]
        observation = episode.do(action_type, f"At {episode.world.clock} {why}, so I {verb}.")
        assert observation["reasoning_quality_score"] == 1
        parts = observation["reward_components"]
        rewards.append(round(parts["event"] + parts.get("reasoning", 0), 6))
    assert rewards in ([0.165, -0.10], [-0.05, 0.22])


def test_reasoning_never_enters_the_score(student):
    silent = student()
    while not silent.done:
        silent.step(best_action(silent.world) | {"reasoning": ""})
    assert silent.score == 1
    assert silent.earned < student().play_well().earned

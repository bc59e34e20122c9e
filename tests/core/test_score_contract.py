"""On every task, walking away gains nothing, and a pass is a score that reaches the target."""

from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from daywork.core.episode import Episode
from daywork.core.options import ResetOptions
from daywork.core.registry import get_spec
from support.episodes import actions_of, every_task

ENDINGS = {
    "scheduling": {"action_type": "submit"},
    "task_manager": {"command": "submit"},
    "focus": {"action_type": "quit_session", "reasoning": ""},
}


@every_task
@settings(max_examples=8)
@given(st.integers(0, 2), st.sampled_from([0, 0.05, 0.3]), st.integers(0, 10**6))
def test_the_score_is_what_ending_gives_and_decides_the_pass(env, task_id, seed, noise, draw):
    spec, rng = get_spec(env), Random(draw)

    def replayed(actions):
        return Episode(spec, ResetOptions(task_id=task_id, seed=seed, replay=actions))

    # Another seed's actions are wrong here in ways that no agent's own would be.
    strays = actions_of(env, task_id, seed, "random") + actions_of(env, task_id, seed + 1, "oracle")
    actions = []
    for action in actions_of(env, task_id, seed, "oracle"):
        actions += [rng.choice(strays)] * (rng.random() < noise) + [action]

    for stop in {len(actions), len(actions) - 1, *rng.choices(range(len(actions)), k=3)}:
        leaves, ends = replayed(actions[:stop]), replayed([*actions[:stop], ENDINGS[env]])
        running = leaves.grade()
        assert running["score"] == leaves.abandon() == ends.score
        for grade in (running, leaves.grade(), ends.grade()):
            assert grade["passed"] == spec.task(task_id).passes(grade["score"])

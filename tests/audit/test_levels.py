"""The audit at a level."""

from dataclasses import replace

import pytest

from daywork.audit.checks import Audit
from daywork.core.registry import select_tasks


@pytest.mark.parametrize(("level", "breach"), [(2, False), (3, True)])
def test_the_limits_of_a_challenge_start_at_level_3(level, breach):
    [(spec, task)] = select_tasks("task_manager", "plan")
    too_easy = replace(task, challenge=True, levels=(task.levels[0],) * 3)
    spec = replace(spec, tasks=tuple(too_easy if each is task else each for each in spec.tasks))
    assert bool(Audit(spec, too_easy, 5, level=level).check("greedy").breach) == breach

"""Seeded rows for the TRL adapter."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from daywork.core.registry import get_spec
from daywork.evaluation.plan import Plan, make_plan
from daywork.evaluation.runs import Job
from daywork.tools.session import opening_messages
from daywork.training.adapter import JSON_COLUMNS, factory_name

if TYPE_CHECKING:
    from datasets import Dataset


def row_of(plan: Plan, job: Job) -> dict[str, Any]:
    spec = get_spec(job.env)
    return {
        # TRL appends the opening text to the last message.
        "prompt": opening_messages(""),
        "environment": factory_name(spec, spec.task(job.task_id)),
        "task_id": job.task_id,
        "split": plan.split,
        "seed": job.seed,
        **({"level": plan.options["level"]} if "level" in plan.options else {}),
        **{name: json.dumps(plan.options[name]) for name in JSON_COLUMNS if name in plan.options},
    }


def dataset_of(plan: Plan) -> "Dataset":
    from datasets import Dataset

    return Dataset.from_list([row_of(plan, job) for job in plan])


def seeded_dataset(
    env: str | None = None,
    task: str | None = None,
    *,
    seeds: int = 1000,
    split: str = "train",
    level: int | None = None,
    config: Mapping[str, Any] | None = None,
) -> "Dataset":
    """Seeds 0 to `seeds` - 1 of each chosen task, with the tasks taking turns."""
    options = {"level": level, "config": config}
    return dataset_of(make_plan(env, task, split=split, episodes=seeds, options=options))

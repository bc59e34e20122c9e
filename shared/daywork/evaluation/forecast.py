"""What a model's run will cost at the least, told before its first request."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from daywork.agents.bill import Bill
from daywork.agents.lookup import OracleAgent
from daywork.agents.play import play
from daywork.core.registry import get_spec, make
from daywork.core.task import TOP_LEVEL
from daywork.evaluation.plan import Plan
from daywork.evaluation.runs import Job
from daywork.tools.chats import chat_of
from daywork.tools.schemas import chat_tools

# A rule of thumb, since the model's tokenizer is not at hand.
_CHARACTERS_A_TOKEN = 3


def forecast(plan: Plan, jobs: Iterable[Job], system_prompt: str) -> str:
    """From the oracle's play of seed 0 of each task. An adaptive run gets one for each end."""
    if not plan.adaptive:
        return _at_one_level(plan, jobs, system_prompt)
    jobs = list(jobs)
    return "\n".join(
        f"If all are played at level {level}. "
        + _at_one_level(replace(plan, options=plan.options | {"level": level}), jobs, system_prompt)
        for level in (1, TOP_LEVEL)
    )


def _at_one_level(plan: Plan, jobs: Iterable[Job], system_prompt: str) -> str:
    grouped, single, left_out = Bill(), Bill(), []
    for (env, task_id), count in Counter((job.env, job.task_id) for job in jobs).items():
        if bills := _bills_of_task(plan, env, task_id, system_prompt, count):
            grouped, single = grouped + bills[0], single + bills[1]
        else:
            left_out.append(f"{env}/{task_id}")
    if not grouped.requests:
        return "No estimate of the bill: no oracle plays these tasks."
    return (
        f"Estimate: {_rough(grouped)} with the oracle's moves, many to a reply. That is a floor: "
        f"one move a reply takes {_rough(single)}. Mistakes, replies and reasoning come on top."
        + (f" Not counted, with no oracle: {', '.join(left_out)}." if left_out else "")
    )


def _bills_of_task(
    plan: Plan, env: str, task_id: str, system_prompt: str, episodes: int
) -> list[Bill]:
    spec, options = get_spec(env), plan.options | {"view": "text"}
    if spec.oracle is None:
        return []
    with make(env) as game:
        task = spec.task(task_id)
        record = play(game, OracleAgent(), spec, task, 0, split=plan.split, options=options)
    if record["error"]:
        return []
    actions = [spec.action_model.model_validate(given) for given in record["actions"]]
    bills = []
    for grouped in (True, False):
        sent = len(system_prompt) + len(json.dumps(chat_tools(spec.action_model, task.verbs)))
        prompts = []
        for message in chat_of(actions, record["texts"], grouped=grouped)[1:]:
            if calls := message.get("tool_calls"):
                prompts.append(sent)
                sent += sum(len(json.dumps(call["function"])) for call in calls)
            sent += len(message["content"])
        bills.append(Bill(episodes * len(prompts), episodes * sum(prompts) // _CHARACTERS_A_TOKEN))
    return bills


def _rough(bill: Bill) -> str:
    tokens = float(f"{bill.prompt_tokens:.2g}")
    requests = f"about {bill.requests:,} requests" if bill.requests > 1 else "1 request"
    return f"{requests} and {tokens:,.0f} prompt tokens"

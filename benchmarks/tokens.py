"""A model's bill: its requests, and the prompt tokens summed over them."""

import json
from collections.abc import Iterator
from functools import cache
from statistics import fmean

from harness import TASKS, print_table, record, reset_options
from tokenizers import Tokenizer

import daywork
from daywork.core.registry import get_spec
from daywork.tools.chats import chat_of
from daywork.tools.schemas import chat_tools

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
SEEDS = range(20)
# A chat template's role name and markers.
TOKENS_AROUND_A_MESSAGE = 5


@cache
def tokenizer() -> Tokenizer:
    return Tokenizer.from_pretrained(TOKENIZER)


def count(text: str) -> int:
    return len(tokenizer().encode(text).ids)


def bill(task: str, seed: int, grouped: bool) -> tuple[int, int]:
    """The requests and prompt tokens of a model that makes the oracle's moves."""
    spec = get_spec(task.split("/")[0])
    env, actions = daywork.make(spec.name), record(task, seed, "oracle")
    seen = [env.reset(**reset_options(task, seed, "text")), *map(env.step, actions)]
    moves = [spec.action_model(**action) for action in actions]
    tools = chat_tools(spec.action_model, spec.task(task.split("/")[1]).verbs)
    sent, prompts = count(json.dumps(tools)), []
    for message in chat_of(moves, [each.text for each in seen], grouped=grouped):
        if message["role"] == "assistant":
            prompts.append(sent + TOKENS_AROUND_A_MESSAGE)
        sent += TOKENS_AROUND_A_MESSAGE + count(message["content"])
        sent += sum(count(json.dumps(call["function"])) for call in message.get("tool_calls", ()))
    return len(prompts), sum(prompts)


def rows() -> Iterator[list[str]]:
    bills = {
        task: [(*bill(task, seed, True), *bill(task, seed, False)) for seed in SEEDS]
        for task in TASKS
    }
    bills["All"] = [
        tuple(map(sum, zip(*seed, strict=True))) for seed in zip(*bills.values(), strict=True)
    ]
    for task, seeds in bills.items():
        requests, tokens, single_requests, single_tokens = zip(*seeds, strict=True)
        yield [
            f"`{task}`" if "/" in task else task,
            f"{fmean(requests):.1f} ({max(requests)})",
            f"{fmean(tokens):,.0f} ({max(tokens):,})",
            f"{fmean(single_requests):.1f}",
            f"{fmean(single_tokens):,.0f}",
        ]


def run() -> None:
    header = [
        "Task",
        "Requests (most)",
        "Prompt tokens (most)",
        "Moves",
        "Tokens at one move a request",
    ]
    print_table("The bill for an episode", header, rows())

"""Server CPU for a step and a reset, against the yardstick measured in turn with it."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack
from functools import partial
from statistics import median
from typing import Any

import uvloop
from harness import (
    DAYWORK,
    TASKS,
    YARDSTICK,
    Server,
    exchange,
    frame,
    frames,
    print_table,
    reset_options,
    serving,
)
from websockets.asyncio.client import connect

from daywork.core.registry import select_tasks
from daywork.core.task import TOP_LEVEL

LADDERS = [f"{spec.name}/{task.id}" for spec, task in select_tasks() if task.levels]
CLIENTS = 32
ROUNDS = 5
STEPS_A_ROUND = 1_500


def echo_frames(client: int) -> list[str]:
    return [frame("reset", {}), *[frame("step", {"message": "hello"})] * 25]


async def cpu_of(server: Server, mount: str, script: Callable[[int], list[str]]) -> list[float]:
    """Microseconds a step and a reset. All clients reset, then all play, to keep them apart."""

    async def send_all(connection: Any, messages: list[str]) -> None:
        for message in messages:
            await exchange(connection, message)

    async def phase(connections: list[Any], part: slice) -> float:
        before = server.cpu_seconds()
        await asyncio.gather(*map(send_all, connections, (each[part] for each in scripts)))
        return (server.cpu_seconds() - before) * 1e6

    scripts = [script(client) for client in range(CLIENTS)]
    steps = resets = step_cpu = reset_cpu = 0.0
    async with AsyncExitStack() as stack:
        url = server.socket_url(mount)
        connections = [await stack.enter_async_context(connect(url)) for _ in scripts]
        await phase(connections, slice(2))
        while steps < STEPS_A_ROUND:
            reset_cpu += await phase(connections, slice(1))
            step_cpu += await phase(connections, slice(1, None))
            resets += CLIENTS
            steps += sum(len(each) - 1 for each in scripts)
    return [step_cpu / steps, reset_cpu / resets]


async def top_reset_cpu(server: Server, task: str) -> float:
    """Microseconds a reset at level 10, in the text view."""
    options = (reset_options(task, seed, "text") | {"level": TOP_LEVEL} for seed in range(11))
    warm_up, *resets = (frame("reset", each) for each in options)
    async with connect(server.socket_url(task.split("/")[0])) as connection:
        await exchange(connection, warm_up)
        before = server.cpu_seconds()
        for message in resets:
            await exchange(connection, message)
        return (server.cpu_seconds() - before) * 1e6 / len(resets)


def rows(ours: Server, stock: Server) -> Iterator[list[str]]:
    for task in TASKS:
        env, rounds = task.split("/")[0], []
        for _ in range(ROUNDS):
            yardstick, _ = uvloop.run(cpu_of(stock, "", echo_frames))
            text, text_reset = uvloop.run(cpu_of(ours, env, partial(frames, task, view="text")))
            full, full_reset = uvloop.run(cpu_of(ours, env, partial(frames, task, view="full")))
            top = uvloop.run(top_reset_cpu(ours, task)) if task in LADDERS else 0
            ratios = [cost / yardstick for cost in (text, full, max(text_reset, full_reset), top)]
            rounds.append([yardstick, *ratios])
        yardstick, text, full, reset, top = map(median, zip(*rounds, strict=True))
        resets = [f"{reset:.1f}", f"{top:.0f}" if top else "–"]
        yield [f"`{task}`", f"{yardstick:.0f}", f"{text:.2f}", f"{full:.2f}", *resets]


def run() -> None:
    header = ["Task", "Yardstick, µs", "Text step", "Full step", "Reset", "At level 10"]
    with serving(DAYWORK) as ours, serving(YARDSTICK) as stock:
        print_table("Server CPU, in yardstick steps", header, rows(ours, stock))

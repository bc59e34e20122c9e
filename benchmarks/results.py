"""The tables of docs/results.md: mean scores on `test`, by task and by level."""

import argparse
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

from daywork import cli
from daywork.agents.headline import installed_task, task_name
from daywork.agents.lookup import get_agent
from daywork.agents.play import play
from daywork.core.lazy import skip_gradio
from daywork.core.registry import make, select_tasks
from daywork.core.spec import EnvSpec, Task
from daywork.evaluation.runs import EPISODES_FILE, read_episodes
from daywork.evaluation.tables import UNKNOWN, task_label

AGENTS = ("random", "greedy", "heuristic", "oracle")
# A model's scores, by task and level.
Scores = dict[tuple[str, int | None], list[float]]


def agent_cell(name: str, spec: EnvSpec, task: Task, level: int | None, seeds: int) -> str:
    if name != "oracle" and name not in spec.agents:
        return UNKNOWN
    env, agent, scores = make(spec.name), get_agent(name), []
    for seed in range(seeds):
        record = play(env, agent, spec, task, seed, split="test", options={"level": level})
        if record["error"]:
            raise SystemExit(f"{name} on {task.id}, level {level}, seed {seed}: {record['error']}")
        scores.append(record["score"])
    return f"{fmean(scores):.2f}"


def model_cell(scores: list[float] | None) -> str:
    return f"{fmean(scores):.2f} ({len(scores)})" if scores else UNKNOWN


def read_models(folder: Path) -> tuple[dict[str, Scores], int]:
    """Each model's scores, and how many episodes do not belong in the tables."""
    models: dict[str, Scores] = defaultdict(lambda: defaultdict(list))
    left_out = 0
    for file in sorted(folder.rglob(EPISODES_FILE)):
        for record in read_episodes(file):
            task, options = installed_task(task_name(record)), record["options"]
            if (
                task is None
                or (record["version"], record["split"]) != (task.version, "test")
                or record["score"] is None
                or any(options.get(name) for name in ("config", "instance", "replay"))
            ):
                left_out += 1
                continue
            problem = task_name(record), options.get("level") or task.default_level
            models[record.get("model") or record["agent"]][problem].append(record["score"])
    return models, left_out


def print_table(title: str, header: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--seeds", type=cli.at_least(0), default=100, help="of each built-in agent; 0 skips them")
    add("--results", type=Path, default=Path(__file__).parents[1] / "results", help="models' runs")
    add("--env", help="only this environment")
    add("--task", help="only this task")
    args = parser.parse_args()
    skip_gradio()
    agents = AGENTS if args.seeds else ()
    models, left_out = read_models(args.results)
    tasks = {f"{s.name}/{task.id}": (s, task) for s, task in select_tasks(args.env, args.task)}

    def cell(player: str, built_in: bool, name: str, level: int | None) -> str:
        spec, task = tasks[name]
        if built_in:
            return agent_cell(player, spec, task, level, args.seeds)
        return model_cell(models[player].get((name, level or task.default_level)))

    def players(problems: set[tuple[str, int | None]]) -> list[tuple[str, bool]]:
        played = [(model, False) for model, scores in models.items() if problems & scores.keys()]
        return [*((agent, True) for agent in agents), *played]

    print(f"Built-in agents play {args.seeds} `test` seeds. A model's episodes are in brackets.")
    columns = players({(name, None) for name in tasks})
    print_table(
        "Without a level",
        ["Task", *(player for player, _ in columns)],
        ([task_label(name), *(cell(*each, name, None) for each in columns)] for name in tasks),
    )
    for name, (_, task) in tasks.items():
        if levels := range(1, len(task.levels) + 1):
            rows = (
                [player, *(cell(player, built_in, name, level) for level in levels)]
                for player, built_in in players({(name, level) for level in levels})
            )
            print_table(name, ["Level", *map(str, levels)], rows)
    if left_out:
        print(f"\nEpisodes left out, as lost or not of a default `test` problem: {left_out}.")


if __name__ == "__main__":
    main()

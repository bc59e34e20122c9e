"""The learning curve, beside the held-out scores."""

from pathlib import Path
from statistics import fmean

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from daywork.training.results import Results

_BLUE, _PALE, _ORANGE = "#1f5fa8", "#a9c4e4", "#c4620a"


def draw_curve(results: Results, path: Path) -> None:
    figure = Figure(figsize=(8, 3), dpi=100, layout="constrained")
    curve, scores = figure.subplots(1, 2, width_ratios=(5, 3))

    logged = [entry for entry in results.steps if entry["reward"] is not None]
    steps, rewards = [entry["step"] for entry in logged], [entry["reward"] for entry in logged]
    window = max(5, len(steps) // 20)
    means = [fmean(rewards[max(0, end - window) : end]) for end in range(1, len(steps) + 1)]
    curve.plot(steps, rewards, ".", color=_PALE, label="each step")
    curve.plot(steps, means, color=_BLUE, label=f"mean of the last {window}")
    curve.set(title="Reward in training", xlabel="GRPO step")
    curve.xaxis.set_major_locator(MaxNLocator(integer=True))
    lines = list(curve.lines)
    if logged and "groups" in logged[0]:
        ladder = curve.twinx()
        levels = [fmean(group["level"] for group in entry["groups"]) for entry in logged]
        lines += ladder.step(steps, levels, where="mid", color=_ORANGE, label="level")
        ladder.set(ylabel="Level", ylim=(0.5, max(levels) + 1))
        ladder.yaxis.set_major_locator(MaxNLocator(integer=True))
        ladder.spines["top"].set_visible(False)
    curve.legend(handles=lines, frameon=False)

    for place, stage in enumerate(results.stages):
        score = stage.score
        if score.low is not None and score.high is not None:
            scores.vlines(place, score.low, score.high, color=_BLUE)
        scores.plot(place, score.mean, "o", color=_BLUE, clip_on=False)
        scores.annotate(
            f"{score.mean:.2f}", (place, score.mean), (6, 2), textcoords="offset points"
        )
    scores.set_xticks(range(len(results.stages)), [stage.name for stage in results.stages])
    scores.set(
        title=results.title,
        xlabel=f"{results.seeds} seeds a task, 95% interval",
        xlim=(-0.5, len(results.stages) - 0.3),
        ylim=(0, 1),
    )
    for axes in (curve, scores):
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path)

"""The parts of a grade that say why, and so may be shown only once the episode is over."""

from typing import Any

from daywork.core.game import Game
from daywork.core.task import Task

MOST_MISTAKES_TOLD = 100


def explanation(game: Game[Any], task: Task, score: float) -> dict[str, Any]:
    verdict = "reaches" if task.passes(score) else "is under"
    sentences = [
        *game.explain_score(),
        f"The score of {shown(score, 3)} {verdict} the pass mark of {task.target_score:g}.",
    ]
    counts: dict[str, int] = {}
    marks: dict[str, list[int]] = {}
    total = 0
    for total, mistake in enumerate(game.explain_mistakes(), 1):
        counts[mistake.kind] = counts.get(mistake.kind, 0) + 1
        if total <= MOST_MISTAKES_TOLD:
            for name in mistake.about:
                marks.setdefault(name, []).append(len(sentences))
            sentences.append(mistake.sentence)
    if total > MOST_MISTAKES_TOLD:
        sentences.append(f"{total - MOST_MISTAKES_TOLD} more mistakes are not listed.")
    return {"explanation": sentences, "mistakes": counts, "marks": marks}


def shown(score: float, places: int) -> str:
    """Rounded down, so that a score under the pass mark never reads as the mark itself."""
    return f"{round(score * 1e6) // 10 ** (6 - places) / 10**places:.{places}f}"

"""The audit as text: one Markdown table, then each breach and each check that did not run."""

import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from daywork.audit.findings import FULL_SEEDS, LIMITS, Finding, TaskReport
from daywork.audit.runner import Play
from daywork.evaluation.runs import EPISODES_FILE, encode

EVIDENCE_FOLDER = Path(".daywork/audit")
_LONGEST_PLAY = 200
_LONGEST_VALUE = 32
_LEGEND = {
    "!": "! breach",
    "*": f"* missed its limit on the seeds asked for, so measured on {FULL_SEEDS}",
    "(": "( ) not a challenge, or below level 3, so no limit",
    "- ": "- does not apply to this task",
    "?": "? could not be checked",
}


def render(reports: Sequence[TaskReport], seeds: int) -> str:
    sections = [_table(reports), _breaches(reports), _not_checked(reports)]
    blocks = ["\n".join(section) for section in sections]
    return "\n\n".join([*filter(None, blocks), _verdict(reports, seeds)])


def count_breaches(reports: Sequence[TaskReport]) -> int:
    return sum(bool(each.breach) for report in reports for each in report.findings.values())


def save_evidence(reports: Sequence[TaskReport]) -> Path | None:
    """Writes the plays that show breaches into a new run folder."""
    lines = [encode(record) for report in reports for record in report.records]
    if not lines:
        return None
    EVIDENCE_FOLDER.mkdir(parents=True, exist_ok=True)
    name = Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=EVIDENCE_FOLDER)).name
    path = EVIDENCE_FOLDER / name / EPISODES_FILE
    path.write_bytes(b"".join(lines))
    return path


def _cell(finding: Finding) -> str:
    if finding.not_run:
        return "?"
    return finding.figure + "*" * finding.extended + "!" * bool(finding.breach)


def _table(reports: Sequence[TaskReport]) -> Iterator[str]:
    body = [[report.name, *map(_cell, report.findings.values())] for report in reports]
    rows = [["task", *LIMITS], ["limit", *LIMITS.values()], *body]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    for row in rows:
        yield f"| {' | '.join(map(str.ljust, row, widths))} |"
    cells = "".join(f"{cell} " for row in body for cell in row[1:])
    if legend := [meaning for sign, meaning in _LEGEND.items() if sign in cells]:
        yield from ["", "; ".join(legend)]


def _breaches(reports: Sequence[TaskReport]) -> Iterator[str]:
    for report in reports:
        for column, finding in report.findings.items():
            if finding.breach:
                yield f"BREACH {report.name}, {column}: {finding.breach}."
                yield from (f"    {_preview(play)}" for play in finding.evidence[:1])


def _preview(play: Play) -> str:
    """The start of a play, without long values, and with a run of one action written once."""
    moves = []
    for data, run in groupby(action.as_json() for action in play.actions):
        words = " ".join(word for word in map(str, data.values()) if len(word) <= _LONGEST_VALUE)
        count = len(list(run))
        moves.append(" ".join(words.split()) + (f" x{count}" if count > 1 else ""))
    preview = ", ".join(moves)
    return f"{play.steps} steps: {preview[:_LONGEST_PLAY]}{'...' * (len(preview) > _LONGEST_PLAY)}"


def _not_checked(reports: Sequence[TaskReport]) -> Iterator[str]:
    tasks_by_gap = defaultdict(list)
    for report in reports:
        columns_by_reason = defaultdict(list)
        for column, finding in report.findings.items():
            if finding.not_run:
                columns_by_reason[finding.not_run].append(column)
        unchecked = [f"{', '.join(names)}: {why}" for why, names in columns_by_reason.items()]
        for gap in (*unchecked, *report.gaps):
            tasks_by_gap[gap].append(report.name)
    for gap, names in tasks_by_gap.items():
        yield f"NOT CHECKED {gap} ({', '.join(names)})."


def _verdict(reports: Sequence[TaskReport], seeds: int) -> str:
    skipped = sum(bool(each.not_run) for report in reports for each in report.findings.values())
    return (
        f"Breaches: {count_breaches(reports)}. Checks that could not run: {skipped}. "
        f"Tasks: {len(reports)}, on {seeds} test seeds each."
    )

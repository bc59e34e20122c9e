"""The headings of task lists, and of the exports of common to-do programs."""

from daywork.files.table import Columns

_LENGTHS = ("duration", "estimate", "estimated", "est", "effort", "time", "estimated time", "work")
_UNITS = ("minutes", "mins", "min", "hours", "hrs", "h", "days", "weeks")

# Where a file has several columns for one fact, the first of these that is filled counts.
TITLES = ("title", "summary", "name", "description")
DEADLINES = ("deadline", "due", "end_date", "date")
DURATIONS = ("remaining", "duration_days", "estimate")

COLUMNS: Columns = {
    "title": ["task", "tasks", "task name", "task title", "card name", "to do"],
    "summary": ["content", "subject", "action item", "activity"],
    "name": ["item", "item name"],
    "description": ["task description"],
    "subtask": ["subtask name"],
    "parent": ["parent task", "parent id", "parent item", "parent key", "parent issue"],
    "indent": ["outline level"],
    "type": [],
    "id": ["task id", "issue key", "issue id", "key", "card id", "no", "number", "ref", "uid"],
    "project": ["projects", "project name"],
    "priority": ["prio", "importance", "urgency", "priority level"],
    "deadline": ["deadline date"],
    "due": ["due date", "due on", "due by", "due at", "date due"],
    "end_date": ["finish date", "target date", "finish"],
    "date": ["when"],
    "earliest_start": [
        *("start", "start date", "starts", "start on", "not before", "wait", "wait until"),
        *("scheduled", "defer", "defer date", "defer until", "custom field (start date)"),
    ],
    "depends_on": [
        *("depends", "dependencies", "dependency", "prerequisites", "prerequisite", "after"),
        *("blocked by", "blocked by (dependencies)", "predecessors", "predecessor", "requires"),
        *("waiting on", "depends on id", "depends on ids"),
    ],
    "linked": ["inward issue link (blocks)"],
    "blocks": ["blocking", "blocking (dependencies)", "successors", "outward issue link (blocks)"],
    "remaining": ["remaining estimate"],
    "duration_days": ["duration", "days"],
    "estimate": [
        *("original estimate", "time estimate", "estimated time", "estimated duration", "effort"),
        *(
            "time needed",
            "time required",
            "length",
            "how long",
            "minutes",
            "mins",
            "hours",
            "hrs",
            "weeks",
        ),
        *(f"{a} {b}" for a in _LENGTHS for b in _UNITS if (a, b) != ("duration", "days")),
    ],
    # A duration only with a unit, since it may be a time of day.
    "time": [],
    "unit": ["units", "duration unit", "time unit"],
    "weight": [],
    "status": ["state", "progress", "task status"],
    "done": [
        *("completed", "complete", "is completed", "finished", "closed", "resolved", "archived"),
        *("completed at", "completed on", "completed date", "date completed", "completion date"),
        *("percent complete", "due complete", "checked"),
    ],
    "list": ["list name", "section", "section/column", "bucket name", "status category", "stage"],
}
# Their cells are joined, whichever of the headings they stand under.
REPEATABLE = (
    *("id", "parent", "project", "earliest_start", "depends_on", "linked", "blocks"),
    *("status", "done", "list"),
)
# An unused column or sheet with such a word in its name would change the plan.
TELLING = (
    r"depend|block(ed|er|s|ing)|predecessor|prerequisite|successor|deadline|due\b(?! reminder)"
    r"|duration|status\W*$|done\W*$|wait|not before|earliest|priority"
)

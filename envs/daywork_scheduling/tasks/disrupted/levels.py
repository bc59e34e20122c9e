"""The ladder of `task_disrupted`. Level 3 is the task as it is without a level."""

_SETTINGS = (
    *("employees", "shifts", "days", "tightness", "sick_calls", "chain", "rotation"),
    *("uneven_trades", "priced", "half_hours"),
)
_ROWS = (
    (5, 2, 1, 0.3, 2, 1, 0, False, False, False),
    (5, 10, 4, 0.5, 1, 2, 0, False, False, False),
    (),
    (12, 48, 7, 0.7, 2, 4, 2, False, False, False),
    (12, 60, 10, 0.8, 3, 6, 2, True, False, False),
    (15, 90, 12, 0.8, 3, 7, 2, True, True, False),
    (18, 90, 10, 0.8, 4, 8, 3, True, True, False),
    (18, 108, 14, 0.8, 4, 9, 3, True, True, True),
    (21, 147, 14, 0.8, 5, 10, 3, True, True, True),
    (24, 168, 14, 0.8, 6, 11, 3, True, True, True),
)
LEVELS = tuple(dict(zip(_SETTINGS, row, strict=False)) for row in _ROWS)

"""`task_disrupted`: repairing a published roster."""

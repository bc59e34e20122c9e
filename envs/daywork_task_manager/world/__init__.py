"""The task list, the planning problem and their rules."""

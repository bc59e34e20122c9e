"""A user's own roster: its instance, files, solver, report and game."""

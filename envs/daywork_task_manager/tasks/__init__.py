"""The three families of tasks: drills, plans and briefs."""

"""The problem, the state of a roster, its rules and its cost."""

"""Planning: the agent chooses the order of the work."""

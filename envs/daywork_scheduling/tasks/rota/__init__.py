"""`task_rota`: tight rules, and a price on every choice."""

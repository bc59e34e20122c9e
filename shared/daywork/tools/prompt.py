"""What every chat opens with. It imports nothing, so that `--help` can show it quickly."""

SYSTEM_PROMPT = "Play the task by calling one tool each turn, until the episode is over."

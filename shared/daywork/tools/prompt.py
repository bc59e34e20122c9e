"""What every chat opens with. It imports nothing, so that `--help` can show it quickly."""

SYSTEM_PROMPT = (
    "Play the task with the tools until the episode is over. Put as many moves in one reply as "
    "you can plan: they are played in order, and stop at a refusal or at news."
)

"""The llm agent's settings. They are apart from it so that `--help` can show them quickly."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from daywork.tools.prompt import SYSTEM_PROMPT

DEFAULT_CONCURRENCY = 16


@dataclass(frozen=True)
class LlmSettings:
    model: str | None = None
    temperature: float = 0.0
    # None leaves it to the endpoint: any limit of ours would cut some model's reasoning short.
    max_tokens: int | None = None
    # Providers differ in the words they take, so the endpoint checks it.
    reasoning_effort: str | None = None
    system_prompt: str = SYSTEM_PROMPT
    retries: int = 5
    timeout_s: float = 300.0
    # When the context is full: end the episode at its score, or forget the oldest turns.
    on_overflow: Literal["end", "trim"] = "end"
    # More fields for each request. A null takes one of ours out.
    extra_body: dict[str, Any] = field(default_factory=dict)

    def of_play(self) -> dict[str, Any]:
        """Those that shape a model's play. Patience with its endpoint does not."""
        left_out = ("model", "retries", "timeout_s")
        return {name: value for name, value in asdict(self).items() if name not in left_out}

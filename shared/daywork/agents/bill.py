"""What a model's requests have cost."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Protocol


@dataclass(frozen=True)
class Bill:
    # Those that the endpoint answered.
    requests: int = 0
    prompt_tokens: int = 0
    # Part of `prompt_tokens`.
    cached_tokens: int = 0
    completion_tokens: int = 0
    # Part of `completion_tokens`.
    reasoning_tokens: int = 0
    # In the provider's own unit. None if it names no price.
    cost: float | None = None

    @classmethod
    def of(cls, record: Mapping[str, Any]) -> "Bill":
        return cls(**{name: record[name] for name in _FIGURES if name in record})

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    def __add__(self, other: "Bill") -> "Bill":
        costs = [cost for cost in (self.cost, other.cost) if cost is not None]
        return Bill(
            self.requests + other.requests,
            self.prompt_tokens + other.prompt_tokens,
            self.cached_tokens + other.cached_tokens,
            self.completion_tokens + other.completion_tokens,
            self.reasoning_tokens + other.reasoning_tokens,
            round(sum(costs), 12) if costs else None,
        )


class Meter(Protocol):
    def check(self) -> None:
        """Raises if no further request may be sent."""

    def add(self, bill: Bill) -> None: ...


_FIGURES = [each.name for each in fields(Bill)]

"""Chat data from runs, the TRL adapter, and the recipe behind `daywork train`."""

from typing import TYPE_CHECKING

from daywork.core.lazy import lazy_exports

if TYPE_CHECKING:
    from daywork.training.adapter import environment_factory as environment_factory
    from daywork.training.limits import episode_tokens as episode_tokens
    from daywork.training.rows import seeded_dataset as seeded_dataset
    from daywork.training.templates import enable_tools as enable_tools

__getattr__ = lazy_exports(
    enable_tools="daywork.training.templates",
    environment_factory="daywork.training.adapter",
    episode_tokens="daywork.training.limits",
    seeded_dataset="daywork.training.rows",
)

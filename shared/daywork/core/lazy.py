"""Late imports: OpenEnv takes seconds to load, and many commands never need it."""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any


def lazy_exports(**modules: str) -> Callable[[str], Any]:
    """A package's `__getattr__`, which imports each name from its module on first use."""

    def get(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"no attribute {name!r}; this package exports {sorted(modules)}")
        return getattr(import_module(modules[name]), name)

    return get


def skip_gradio() -> None:
    """OpenEnv imports Gradio if it can, which costs seconds, for a page that we do not serve."""
    sys.modules.setdefault("gradio", None)  # type: ignore[arg-type]

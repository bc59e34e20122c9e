"""Late imports: OpenEnv takes seconds to load, and many commands never need it."""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any


def lazy_exports(**modules: str) -> Callable[[str], Any]:
    """A package's `__getattr__`, which imports each name from its module on first use."""

    def get(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"no attribute {name!r}; this package exports {sorted(modules)}")
        return getattr(import_module(modules[name]), name)

    return get


def import_after(library: str, module: str) -> None:
    """Imports `module` once `library` has been imported, which may be now or never."""

    class Loader(SourceFileLoader):
        def exec_module(self, loaded: ModuleType) -> None:
            super().exec_module(loaded)
            import_module(module)

    class Finder:
        def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
            spec = PathFinder.find_spec(name, path) if name == library else None
            if spec is None or not isinstance(spec.loader, SourceFileLoader):
                return None
            spec.loader = Loader(name, spec.loader.path)
            return spec

    if sys.modules.get(library):
        import_module(module)
    else:
        sys.meta_path.insert(0, Finder())


def skip_gradio() -> None:
    """OpenEnv imports Gradio if it can, which costs seconds, for a page that we do not serve."""
    sys.modules.setdefault("gradio", None)  # type: ignore[arg-type]

"""OpenEnv's tools require this file. The code is in `shared/` and `envs/`.

A script beside a clone named `daywork` imports this file, which then loads the real package.
"""

if __name__ == "daywork":
    import sys
    from importlib.machinery import PathFinder
    from importlib.util import module_from_spec
    from pathlib import Path

    clone = Path(__file__).parent.resolve()
    elsewhere = [folder for folder in sys.path if Path(folder, __name__).resolve() != clone]
    spec = PathFinder.find_spec(__name__, elsewhere)
    if spec is None or spec.loader is None:
        raise ModuleNotFoundError(f"Daywork is not installed: pip install {clone}", name=__name__)
    sys.modules[__name__] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules[__name__])

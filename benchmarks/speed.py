"""Prints the figures of docs/performance.md. Needs Linux and the `dev` extra."""

import argparse
from importlib import import_module

from daywork.core.lazy import skip_gradio

PARTS = ["server_cpu", "scaling", "tokens", "sessions", "stalls", "interfaces"]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parts = parser.parse_args().only
    skip_gradio()
    for part in parts:
        import_module(part).run()

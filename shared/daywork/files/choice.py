"""Which environment a user's file is meant for."""

from pkgutil import resolve_name
from typing import Any

from daywork.core.errors import ProtocolError
from daywork.core.registry import all_specs, get_spec
from daywork.core.spec import EnvSpec
from daywork.files.planner import Planner
from daywork.files.source import Source


def planner_for(source: Source, env: str | None) -> tuple[EnvSpec, Planner[Any]]:
    """That of `env`, or else whichever recognises the file."""
    specs = [get_spec(env)] if env else all_specs()
    planners = [(spec, resolve_name(spec.planner)()) for spec in specs if spec.planner]
    if not planners:
        raise ProtocolError(f"{env} plays generated problems only")
    chosen = [pair for pair in planners if env or pair[1].recognises(source)]
    if len(chosen) == 1:
        return chosen[0]
    known = "".join(f"\n  --env {spec.name} reads {each.reads}" for spec, each in planners)
    if chosen:
        raise ProtocolError(f"{source.path}: cannot tell what kind of problem this is.{known}")
    raise ProtocolError(
        f"{source.path}: Daywork does not read this format, or found no header that it knows. "
        f"Export it as one of these. With --env, it names what is missing.{known}"
    )

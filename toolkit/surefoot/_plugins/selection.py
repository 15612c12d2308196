"""Decide which backend does each phase: the first source that names one wins."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from surefoot._errors import ConfigError
from surefoot._plugins import config, discovery
from surefoot.backend import Backend

PHASES = ("broadphase", "narrowphase")
VARIABLE = "SUREFOOT_BACKEND"

Wanted = str | Backend | None


class Choice(NamedTuple):
    backend: Backend
    source: str


def select(
    backend: Wanted = None, broadphase: Wanted = None, narrowphase: Wanted = None
) -> dict[str, Choice]:
    """A choice for each phase. Later sources are not even read once both are settled."""
    chosen: dict[str, Choice] = {}
    for source, keys in _sources({"backend": backend, "broadphase": broadphase, "narrowphase": narrowphase}):
        for phase in PHASES:
            if phase not in chosen and (found := _for_phase(phase, keys, source)) is not None:
                chosen[phase] = Choice(found, source)
        if len(chosen) == len(PHASES):
            break
    return {phase: chosen[phase] for phase in PHASES}


def _sources(arguments: Mapping[str, Wanted]) -> Iterator[tuple[str, Mapping[str, Wanted]]]:
    yield "the arguments", arguments
    yield VARIABLE, {"backend": os.environ.get(VARIABLE, "").strip() or None}
    for name, read in (("surefoot.toml", config.read_own), ("pyproject.toml", config.read_shared)):
        try:
            path = Path.cwd() / name
        except OSError:  # the working directory was deleted
            break
        yield str(path), read(path)
    yield "default", {"backend": "native"}


def _for_phase(phase: str, keys: Mapping[str, Wanted], source: str) -> Backend | None:
    """`backend` gives the phases that it has; a phase named outright, or as in "grid+native", must exist."""
    wanted, both = keys.get(phase), keys.get("backend")
    if isinstance(both, str) and both.count("+") == 1:
        both = both.split("+")[PHASES.index(phase)]
        wanted = both if wanted is None else wanted
    if wanted is None:
        general = None if both is None else _resolve(both, source)
        return general if getattr(general, phase, None) is not None else None
    if isinstance(both, str):
        discovery.find(
            both, source
        )  # a misspelt name is still a mistake, but what is overruled is not imported
    backend = _resolve(wanted, source)
    if getattr(backend, phase) is None:
        raise ConfigError(f"{source}: backend {backend.name!r} has no {phase}")
    return backend


def _resolve(wanted: object, source: str) -> Backend:
    if isinstance(wanted, str):
        return discovery.load(discovery.find(wanted, source))
    if isinstance(wanted, Backend):
        return discovery.checked(wanted, wanted.name)
    raise ConfigError(f"{source}: a backend is a name or a surefoot.backend.Backend, not {wanted!r}")

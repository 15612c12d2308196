"""The game's keys, and scripts that press them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import surefoot as sf

STEP = 1 / 120
"""Seconds of play in one step. Finer than most displays, so that drawing need not interpolate."""

KEYS = ("w", "a", "s", "d", "shift", "space", "c", "f", "left", "right", "up", "down", "tab", "r")
Keys = frozenset[str]

_LONGEST_HOLD = 3600.0


class Hold(NamedTuple):
    keys: Keys
    steps: int


def parse_script(text: str) -> list[Hold]:
    """Read words such as `w+shift:1.5`, `space` and `wait:2`: keys, and the seconds to hold them."""
    return [_hold(word) for word in text.lower().replace(",", " ").split()]


def each_step(script: list[Hold]) -> Iterator[Keys]:
    for keys, steps in script:
        for _ in range(steps):
            yield keys


def axis(keys: Keys, negative: str, positive: str) -> int:
    return (positive in keys) - (negative in keys)


def _hold(word: str) -> Hold:
    names, timed, duration = word.partition(":")
    keys = frozenset(names.split("+")) - {"wait"}
    if unknown := sorted(keys.difference(KEYS)):
        raise sf.InputError(f"no key {unknown[0]!r} in {word!r}: use {', '.join(KEYS)} or wait")
    try:
        seconds = float(duration) if timed else STEP
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= _LONGEST_HOLD:
        raise sf.InputError(f"the seconds in {word!r} must be over 0 and at most {_LONGEST_HOLD:g}")
    return Hold(keys, max(round(seconds / STEP), 1))

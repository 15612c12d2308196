"""Put doubts about a level's units and up axis into words, with the options that would mend them."""

import math
from typing import NamedTuple

from surefoot._survey.measures import Measures
from surefoot._survey.units import UNITS, mending_factors
from surefoot._survey.uprightness import lies_on_its_side


class Hint(NamedTuple):
    """`value` replaces the one that `option` has now."""

    option: str
    value: str
    message: str


def hints_for(measures: Measures, scale: float, up: str) -> list[Hint]:
    """For a level that was loaded with `scale`, and turned from `up` to y."""
    hints = []
    if factors := mending_factors(measures):
        hints.append(_scale_hint(factors, scale))
    if lies_on_its_side(measures):
        other = "y" if up == "z" else "z"
        hints.append(Hint("--up", other, f"the level seems to lie on its side; try --up {other}"))
    return hints


def _scale_hint(factors: list[float], scale: float) -> Hint:
    fault = "large" if factors[0] < 1 else "small"
    choices = ", or else ".join(_scale_option(scale * factor) for factor in factors)
    return Hint("--scale", f"{scale * factors[0]:g}", f"the level seems too {fault}; try {choices}")


def _scale_option(scale: float) -> str:
    unit = next((f" ({name})" for name, metres in UNITS.items() if math.isclose(scale, metres)), "")
    return f"--scale {scale:g}{unit}"

"""Figures, their targets, and the Markdown table that shows them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

HEADINGS = ("Work", "Unit", "surefoot", "Beside", "Its figure", "Ratio", "Must reach", "Push towards")


@dataclass(frozen=True)
class Faster:
    """At least so many times as fast as the other figure."""

    times: float

    def __str__(self) -> str:
        return f"{self.times:g}x"


@dataclass(frozen=True)
class Within:
    """At most so many times the other figure."""

    times: float

    def __str__(self) -> str:
        return f"at most {self.times:g}x"


@dataclass(frozen=True)
class AtMost:
    """A limit on our own figure, in the row's unit."""

    figure: float

    def __str__(self) -> str:
        return f"at most {self.figure:g}"


Target = Faster | Within | AtMost


@dataclass(frozen=True)
class Row:
    """Every figure is a cost, so less is better. `theirs` is `None` when the peer is not installed."""

    work: str
    unit: str
    ours: float
    beside: str = ""
    theirs: float | None = None
    must: Target | None = None
    aim: Target | None = None

    def meets(self, target: Target) -> bool | None:
        """`None` if there is nothing to compare with."""
        if isinstance(target, AtMost):
            return self.ours <= target.figure
        if self.theirs is None:
            return None
        if isinstance(target, Faster):
            return self.theirs >= target.times * self.ours
        return self.ours <= target.times * self.theirs


def against(
    peer: str,
    work: str,
    unit: str,
    figures: Mapping[str, float],
    must: Target | None = None,
    aim: Target | None = None,
) -> Row:
    """The row for surefoot's figure and one peer's."""
    return Row(work, unit, figures["surefoot"], peer, figures.get(peer), must, aim)


def scaled(figures: Mapping[str, float], factor: float) -> dict[str, float]:
    return {name: figure * factor for name, figure in figures.items()}


def markdown(rows: Iterable[Row], judged: bool = True) -> str:
    lines = [HEADINGS, ("---",) * len(HEADINGS), *(_cells(row, judged) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cells(row: Row, judged: bool) -> tuple[str, ...]:
    theirs = _number(row.theirs) if row.theirs is not None else "not installed" if row.beside else ""
    verdicts = (_verdict(row, target, judged) for target in (row.must, row.aim))
    return row.work, row.unit, _number(row.ours), row.beside, theirs, _ratio(row), *verdicts


def _ratio(row: Row) -> str:
    if not row.theirs:
        return ""
    if isinstance(row.must, Within):
        return f"{_number(row.ours / row.theirs)}x the cost"
    return f"{_number(row.theirs / row.ours)}x as fast"


def _verdict(row: Row, target: Target | None, judged: bool) -> str:
    if target is None:
        return ""
    met = row.meets(target) if judged else None
    return f"{target}: " + {True: "met", False: "**missed**", None: "not judged"}[met]


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"

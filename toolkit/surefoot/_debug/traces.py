"""Draw the queries of one move."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from surefoot._character.tracing import Trace
from surefoot._debug.views import View

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLOURS = ("#1f3fb4", "#e8710a", "#8e44ad", "#00897b", "#c2185b", "#6d4c41", "#455a64", "#9e9d24", "#0288d1")
_SURROUNDINGS = 1.1
"""Metres shown around the move, which is enough for a character of the default size."""


def draw_trace(axes: Axes, trace: Trace, view: View) -> None:
    """Draw each query in the colour of its stage and the move as a black line, and zoom in on them."""
    colours = dict(zip(dict.fromkeys(row.stage for row in trace.rows), _COLOURS, strict=False))
    named, drawn = set(), [view.flat(np.array([trace.start, trace.position]))]
    for row in trace.rows:
        if row.note:
            continue
        style: dict[str, Any] = {"color": colours[row.stage], "zorder": 4}
        line = view.flat(np.array([row.start, row.start + row.motion]))
        label = None if row.stage in named else row.stage
        axes.plot(*line.T, ":" if row.kind == "ray" else "-", marker=".", markevery=[0], label=label, **style)
        axes.plot(*view.flat(np.array([hit.point for hit in row.hits]).reshape(-1, 3)).T, "x", **style)
        named.add(row.stage)
        drawn.append(line[:1])
    axes.plot(*drawn[0].T, color="black", linewidth=2, marker="o", markersize=4, label="the move", zorder=5)
    points = np.concatenate(drawn)
    lower, upper = points.min(axis=0) - _SURROUNDINGS, points.max(axis=0) + _SURROUNDINGS
    axes.set(xlim=(lower[0], upper[0]), ylim=(lower[1], upper[1]))

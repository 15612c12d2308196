"""A hook wrapper that shows where any backend spends its time."""

import time
from collections import Counter, defaultdict
from collections.abc import Generator
from typing import Any

from surefoot.backend import hookimpl

Wrapper = Generator[None, Any, Any]


class Profiler:
    """Counts and times every hook call of the managers that are given it in `plugins`. Print it for a table.

    Attributes:
        calls: How often each hook was called.
        items: How many queries, bodies or shapes those calls carried.
        seconds: How long they took.
    """

    def __init__(self) -> None:
        self.calls: Counter[str] = Counter()
        self.items: Counter[str] = Counter()
        self.seconds: defaultdict[str, float] = defaultdict(float)

    def reset(self) -> None:
        """Forget what has been measured."""
        for measured in (self.calls, self.items, self.seconds):
            measured.clear()

    def __str__(self) -> str:
        lines = [f"{'hook':<18}{'calls':>9}{'items':>11}{'ms':>10}{'µs/item':>10}"]
        for hook, seconds in sorted(self.seconds.items(), key=lambda entry: -entry[1]):
            each = seconds * 1e6 / max(self.items[hook], 1)
            lines.append(
                f"{hook:<18}{self.calls[hook]:>9}{self.items[hook]:>11}{seconds * 1e3:>10.2f}{each:>10.2f}"
            )
        return "\n".join(lines)

    def _timed(self, hook: str, batch: Any) -> Wrapper:
        self.calls[hook] += 1
        self.items[hook] += len(batch)
        start = time.perf_counter()
        try:
            return (yield)
        finally:
            self.seconds[hook] += time.perf_counter() - start

    @hookimpl(wrapper=True, specname="set_boxes")
    def _set_boxes(self, ids: Any) -> Wrapper:
        return (yield from self._timed("set_boxes", ids))

    @hookimpl(wrapper=True, specname="remove_boxes")
    def _remove_boxes(self, ids: Any) -> Wrapper:
        return (yield from self._timed("remove_boxes", ids))

    @hookimpl(wrapper=True, specname="find_in_boxes")
    def _find_in_boxes(self, boxes: Any) -> Wrapper:
        return (yield from self._timed("find_in_boxes", boxes))

    @hookimpl(wrapper=True, specname="find_along")
    def _find_along(self, boxes: Any) -> Wrapper:
        return (yield from self._timed("find_along", boxes))

    @hookimpl(wrapper=True, specname="find_pairs")
    def _find_pairs(self, ids: Any) -> Wrapper:
        return (yield from self._timed("find_pairs", ids))

    @hookimpl(wrapper=True, specname="add_shapes")
    def _add_shapes(self, ids: Any) -> Wrapper:
        return (yield from self._timed("add_shapes", ids))

    @hookimpl(wrapper=True, specname="add_scaled_shapes")
    def _add_scaled_shapes(self, ids: Any) -> Wrapper:
        return (yield from self._timed("add_scaled_shapes", ids))

    @hookimpl(wrapper=True, specname="remove_shapes")
    def _remove_shapes(self, ids: Any) -> Wrapper:
        return (yield from self._timed("remove_shapes", ids))

    @hookimpl(wrapper=True, specname="set_bodies")
    def _set_bodies(self, bodies: Any) -> Wrapper:
        return (yield from self._timed("set_bodies", bodies))

    @hookimpl(wrapper=True, specname="remove_bodies")
    def _remove_bodies(self, ids: Any) -> Wrapper:
        return (yield from self._timed("remove_bodies", ids))

    @hookimpl(wrapper=True, specname="contacts")
    def _contacts(self, queries: Any) -> Wrapper:
        return (yield from self._timed("contacts", queries))

    @hookimpl(wrapper=True, specname="sweep")
    def _sweep(self, queries: Any) -> Wrapper:
        return (yield from self._timed("sweep", queries))

    @hookimpl(wrapper=True, specname="raycast")
    def _raycast(self, rays: Any) -> Wrapper:
        return (yield from self._timed("raycast", rays))

    @hookimpl(wrapper=True, specname="intersect_meshes")
    def _intersect_meshes(self, queries: Any) -> Wrapper:
        return (yield from self._timed("intersect_meshes", queries))

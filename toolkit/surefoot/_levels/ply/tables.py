"""Find where each value of a PLY element lies, although its lists may differ in length."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._errors import LevelError
from surefoot._levels.arrays import Ints, ranges
from surefoot._levels.ply.body import Body
from surefoot._levels.ply.header import Element, Property


class Table:
    """The rows of one element, from the cell `start` of the body up to the cell `end`."""

    def __init__(self, element: Element, body: Body, start: int) -> None:
        self._element = element
        self._body = body
        self._steps = [
            (
                body.width(one.type),
                one.length_type,
                0 if one.length_type is None else body.width(one.length_type),
            )
            for one in element.properties
        ]
        if start + element.rows * sum(prefix or width for width, _, prefix in self._steps) > body.size:
            raise self._too_short()
        self._starts, self.end = self._even_rows(start) or self._uneven_rows(start)

    def column(self, name: str) -> NDArray[Any]:
        found, cells = self._find((name,), is_list=False)
        return self._body.values(cells, found.type)

    def lists(self, *names: str) -> tuple[NDArray[Any], Ints]:
        """The values of a list property end to end, and the length of each row's list."""
        found, cells = self._find(names, is_list=True)
        assert found.length_type is not None
        lengths = self._body.values(cells, found.length_type).astype(np.int64)
        firsts = np.repeat(cells + self._body.width(found.length_type), lengths)
        within = ranges(np.zeros_like(lengths), lengths)
        return self._body.values(firsts + within * self._body.width(found.type), found.type), lengths

    def _find(self, names: tuple[str, ...], is_list: bool) -> tuple[Property, Ints]:
        cells = self._starts
        for one, (width, length_type, prefix) in zip(self._element.properties, self._steps, strict=True):
            if one.name in names and is_list == (length_type is not None):
                return one, cells
            lengths = 1 if length_type is None else self._body.values(cells, length_type).astype(np.int64)
            cells = cells + (prefix + width * lengths)
        raise LevelError(f"its {self._element.name} element has no property {names[0]!r}")

    def _even_rows(self, start: int) -> tuple[Ints, int] | None:
        """The usual case, which needs no loop: every row is laid out as the first."""
        if not self._element.rows or not self._steps:
            return np.empty(0, np.int64), start
        row_size = self._row_end(start) - start
        end = start + row_size * self._element.rows
        if end > self._body.size:
            return None
        starts, offset = np.arange(start, end, row_size), 0
        for width, length_type, prefix in self._steps:
            length = 1
            if length_type is not None:
                length = self._body.length(start + offset, length_type)
                if (self._body.values(starts + offset, length_type) != length).any():
                    return None
            offset += prefix + width * length
        return starts, end

    def _uneven_rows(self, start: int) -> tuple[Ints, int]:
        starts = np.empty(self._element.rows, np.int64)
        for row in range(len(starts)):
            starts[row] = start
            start = self._row_end(start)
        return starts, start

    def _row_end(self, cell: int) -> int:
        for width, length_type, prefix in self._steps:
            length = 1
            if length_type is not None:
                if cell + prefix > self._body.size:
                    raise self._too_short()
                if (length := self._body.length(cell, length_type)) < 0:
                    raise LevelError(f"a list in its {self._element.name} element has an impossible length")
            cell += prefix + width * length
        if cell > self._body.size:
            raise self._too_short()
        return cell

    def _too_short(self) -> LevelError:
        element = self._element
        return LevelError(f"it is truncated: it cannot hold its {element.name} count of {element.rows:,}")

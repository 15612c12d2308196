"""The body of a PLY file as a row of cells: bytes when it is binary, numbers when it is text."""

import re
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from surefoot._levels.arrays import Ints
from surefoot._levels.text import plain_lines
from surefoot._levels.words import Decimals, Words, blocks

# Normals are often NaN, in these spellings on Windows, and do no harm.
_WINDOWS_NAN = re.compile(rb"[-+]?(?:1\.#\w+|nan\(\w*\))")
_COMMENT = re.compile(rb"(?:#|comment\b)[^\n]*")


class Body(Protocol):
    size: int

    def width(self, kind: np.dtype[Any]) -> int:
        """The cells that one value takes."""

    def values(self, cells: Ints, kind: np.dtype[Any]) -> NDArray[Any]:
        """The values that start at these cells."""

    def length(self, cell: int, kind: np.dtype[Any]) -> int:
        """The length of the list that starts at this cell; negative if it cannot be one."""

    def ends_at(self, cell: int) -> bool:
        """Whether nothing but padding follows."""


class BinaryBody:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self.size = len(data)

    def width(self, kind: np.dtype[Any]) -> int:
        return kind.itemsize

    def values(self, cells: Ints, kind: np.dtype[Any]) -> NDArray[Any]:
        # Values are not aligned, so this view has one starting at every byte.
        return np.ndarray((max(self.size - kind.itemsize + 1, 0),), kind, self._data, 0, (1,))[cells]

    def length(self, cell: int, kind: np.dtype[Any]) -> int:
        if kind.itemsize == 1:
            return self._data[cell]
        return int(np.frombuffer(self._data, kind, 1, cell)[0])

    def ends_at(self, cell: int) -> bool:
        return not self._data[cell:].strip(b"\0 \r\n\x1a")


class TextBody:
    def __init__(self, data: bytes, first_line: int) -> None:
        text = plain_lines(data)
        if b"#" in text or b"(" in text or b"comment" in text:
            text = _COMMENT.sub(b"", _WINDOWS_NAN.sub(b"nan", text))
        decimals = Decimals()
        split = (Words(block, line) for block, line in blocks(text, first_line))
        self._numbers = np.concatenate([decimals.read(words, np.arange(len(words))) for words in split])
        decimals.finish()
        self.size = len(self._numbers)

    def width(self, kind: np.dtype[Any]) -> int:
        return 1

    def values(self, cells: Ints, kind: np.dtype[Any]) -> NDArray[Any]:
        return self._numbers[cells]

    def length(self, cell: int, kind: np.dtype[Any]) -> int:
        value: float = self._numbers.item(cell)
        return int(value) if value.is_integer() else -1

    def ends_at(self, cell: int) -> bool:
        return cell == self.size

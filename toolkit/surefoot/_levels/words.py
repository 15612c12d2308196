"""Split text into lines, words and numbers with array operations: a Python loop costs ten times as much."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from surefoot._errors import LevelError
from surefoot._geometry.checks import Floats
from surefoot._levels.arrays import Ints, ranges

BLOCK_SIZE = 1 << 19
"""Bytes taken at a time. The arrays of one block stay in the cache, so cost is linear in the file's size."""

_SPACE, _LINE_FEED, _ZERO, _PLUS, _MINUS = b" \n0+-"
_LOWER_CASE = 0x20
_MAX_DIGITS = 18
_COMMA_DECIMAL = re.compile(rb"[-+]?\d*,\d+(?:[eE][-+]?\d+)?")
_THOUSANDS = re.compile(rb"[-+]?[1-9]\d{0,2},\d{3}")
_COMMA_ADVICE = "export it again with decimal points and no separators, for example under an English locale"


def blocks(text: bytes, first_line: int = 1) -> Iterator[tuple[bytes, int]]:
    """Runs of whole lines of `text`, which ends in a line feed, each with the number of its first line."""
    start = 0
    while start < len(text):
        end = text.find(b"\n", start + BLOCK_SIZE) + 1 or len(text)
        yield text[start:end], first_line
        first_line += text.count(b"\n", start, end)
        start = end


class Words:
    """The words of some whole lines. Methods take words by their index.

    Attributes:
        heads: The first word of each line that is not blank.
        lengths: How many words each of those lines has.
    """

    def __init__(self, text: bytes, first_line: int) -> None:
        self.text = text
        self.first_line = first_line
        self.codes = np.frombuffer(text, np.uint8)
        edges = np.flatnonzero(np.diff(self.codes > _SPACE, prepend=False))
        self.starts, self.ends = edges[0::2].copy(), edges[1::2].copy()
        self._line_ends = np.flatnonzero(self.codes == _LINE_FEED)
        words_so_far = np.searchsorted(self.starts, self._line_ends)
        lengths = np.diff(words_so_far, prepend=0)
        self.heads = (words_so_far - lengths)[lengths > 0]
        self.lengths = lengths[lengths > 0]

    def __len__(self) -> int:
        return len(self.starts)

    def word(self, which: int) -> bytes:
        return self.text[self.starts[which] : self.ends[which]]

    def line_number(self, which: int) -> int:
        return self.first_line + int(np.searchsorted(self._line_ends, self.starts[which]))

    def line_indices(self, which: Ints) -> Ints:
        """The lines of these words, counted from 0 in this text."""
        return np.searchsorted(self._line_ends, self.starts[which])

    def refuse(self, which: int, cause: str) -> LevelError:
        """An error about a word; `{}` in `cause` stands for it."""
        shown = repr(self.word(which)[:40].decode(errors="replace"))
        return LevelError(f"line {self.line_number(which)}: {cause.replace('{}', shown)}")

    def refuse_any(self, which: Ints, cause: str) -> None:
        if len(which):
            raise self.refuse(which[0], cause)

    def letters(self, which: Ints, offset: int = 0) -> NDArray[np.uint8]:
        return self.codes.take(self.starts[which] + offset, mode="clip")

    def spell(self, which: Ints, keyword: bytes) -> NDArray[np.bool_]:
        """Which of these words are the lower-case `keyword`, in any letter case."""
        same = self.ends[which] - self.starts[which] == len(keyword)
        for offset, letter in enumerate(keyword):
            if same.any():
                same &= self.letters(which, offset) | _LOWER_CASE == letter
        return same

    def joined(self, which: Ints) -> bytes:
        """These words, each followed by one space."""
        starts = self.starts[which]
        letters = self.codes[ranges(starts, self.ends[which] - starts + 1)]
        return np.maximum(letters, _SPACE).tobytes()

    def leading_integers(self, which: Ints, separator: bytes) -> Ints:
        """The whole number with which each word starts, up to its end or to `separator`."""
        signs = self.letters(which)
        cursors = self.starts[which] + ((signs == _MINUS) | (signs == _PLUS))
        values = np.zeros(len(which), np.int64)
        begun = self.codes[cursors] - _ZERO < 10
        for _ in range(_MAX_DIGITS):
            digits = self.codes[cursors] - _ZERO
            going = digits < 10
            if not going.any():
                break
            values = np.where(going, values * 10 + digits, values)
            cursors += going
        stops = self.codes[cursors]
        self.refuse_any(which[~begun | ((stops > _SPACE) & (stops != ord(separator)))], "{} is not an index")
        return np.where(signs == _MINUS, -values, values)


class Decimals:
    """Reads the real numbers of one file, with decimal commas where they can mean nothing else."""

    def __init__(self) -> None:
        self._saw_point = False
        self._saw_sure_comma = False
        self._first_comma: LevelError | None = None

    def read(self, words: Words, which: Ints) -> Floats:
        text = words.joined(which)
        self._saw_point |= b"." in text
        if b"," in text:
            self._note_commas(words, which, text.split())
            text = text.replace(b",", b".")
        # Python would read 1_0 as ten.
        spelt = text.replace(b"_", b"?").split()
        try:
            return np.fromiter(map(float, spelt), np.float64, len(spelt))
        except ValueError:
            bad = next(index for index, word in zip(which, spelt, strict=True) if not _is_number(word))
            raise words.refuse(bad, "{} is not a number") from None

    def read_points(self, words: Words, firsts: Ints) -> Floats:
        """(n, 3) finite coordinates, from each of `firsts` and the two words after it."""
        which = (firsts[:, None] + np.arange(3)).ravel()
        values = self.read(words, which)
        words.refuse_any(which[~np.isfinite(values)], "a vertex has the coordinate {}, which is not finite")
        return values.reshape(-1, 3)

    def finish(self) -> None:
        """Only the whole file shows whether 1,250 is a little over one or over a thousand."""
        if self._first_comma and (self._saw_point or not self._saw_sure_comma):
            raise self._first_comma

    def _note_commas(self, words: Words, which: Ints, spelt: list[bytes]) -> None:
        for index, word in zip(which.tolist(), spelt, strict=True):
            if b"," not in word:
                continue
            if not _COMMA_DECIMAL.fullmatch(word):
                raise words.refuse(index, f"{{}} is not a number because of its comma; {_COMMA_ADVICE}")
            self._saw_sure_comma = self._saw_sure_comma or not _THOUSANDS.fullmatch(word)
            self._first_comma = self._first_comma or words.refuse(
                index, f"the comma in {{}} may or may not be a decimal comma; {_COMMA_ADVICE}"
            )


def _is_number(word: bytes) -> bool:
    try:
        float(word)
    except ValueError:
        return False
    return True

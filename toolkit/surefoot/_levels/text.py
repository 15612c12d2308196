"""Bring text to one form, whichever editor or system saved it."""

import codecs

from surefoot._errors import LevelError

# The UTF-32 marks come first because the little-endian one begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_ZERO_PATTERNS = {
    (False, True, True, True): "utf-32-le",
    (True, True, True, False): "utf-32-be",
    (False, True, False, True): "utf-16-le",
    (True, False, True, False): "utf-16-be",
}
# What joining files, or pasting from a web page, leaves in the middle of a text.
_LOOKALIKES = {
    "\ufeff": b"",
    "\u200b": b"",
    "\u00a0": b" ",
    "\u202f": b" ",
    "\u3000": b" ",
    "\u2212": b"-",
    "\u2028": b"\n",
    "\u2029": b"\n",
    "\u0085": b"\n",
}


def wide_encoding(data: bytes) -> str | None:
    """Which of UTF-16 and UTF-32 `data` is in, if either."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    return _ZERO_PATTERNS.get(tuple(byte == 0 for byte in data[:4]))  # type: ignore[arg-type]


def decode(data: bytes) -> str:
    if encoding := wide_encoding(data):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            raise LevelError(f"its {encoding.upper()} text is truncated or damaged") from None
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        # Only names and comments can hold such bytes, so a wrong guess moves no vertex.
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")


def plain_lines(data: bytes) -> bytes:
    """The text as UTF-8 in which every line, the last included, ends in one line feed."""
    if wide_encoding(data) or not data.isascii():
        data = decode(data).encode()
        for lookalike, meant in _LOOKALIKES.items():
            data = data.replace(lookalike.encode(), meant)
    # A C program may write its string's terminator; a longer run of zeros is a block that was lost.
    data = data.removesuffix(b"\0")
    if b"\0" in data:
        raise LevelError("it holds binary data where text should be, so it is damaged or of another format")
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data if data.endswith(b"\n") else data + b"\n"

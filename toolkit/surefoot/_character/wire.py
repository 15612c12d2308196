"""A character's state in at most 256 bytes, and the checks that such bytes from a stranger must pass.

Format version 1, little-endian: the header; the ids of the one-way bodies being passed; two bits for each number, which
say how it is written; the numbers that need bytes; and a CRC-32 of all that.
"""

import struct
import zlib
from typing import Any

import numpy as np

from surefoot._character.drivers.state import STATE
from surefoot._character.rules.tolerances import MAX_PASSING
from surefoot._errors import InputError
from surefoot._geometry.checks import MAX_ID

VERSION = 1
MAX_BYTES = 256

_MAGIC = b"S"
_HEADER = struct.Struct("<cBBBqIIiH")
"""The magic, the version, the flags, the shape and the count of ids; the ground's id, birth, triangle and part."""

_CHECKSUM = struct.Struct("<I")
_FLAGS = ("grounded", "crushed", "in_the_open", "on_wall", "on_ceiling", "sliding")
_STANDS_ON_LAST, _KNOWS_BIRTH = 1 << 6, 1 << 7
_SHAPES = {"Sphere": 1, "Box": 3, "Capsule": 2, "Cylinder": 2}
"""How many sizes each has."""

_NUMBERS = {
    "step_offset": 1, "velocity": 3, "ground_normal": 3, "slope": 3, "carried": 3, "ahead": 3, "dt": 1,
    "platform_velocity": 3, "separation": 1, "vertical_speed": 1, "rotation": 4, "ground_point": 3,
    "ground_rotation": 4, "ground_position": 3, "position": 3, "sizes": 3,
}  # fmt: skip
"""In the order in which they are rounded to float32, as far as is needed to fit. The last two never are."""

_COUNT = sum(_NUMBERS.values())
_CODES_SIZE = (_COUNT + 3) // 4
_ZERO, _REPEAT, _SINGLE, _DOUBLE = range(4)
"""`_REPEAT` is the number that stands three places before, as in a slope that equals the normal."""

_FORMATS = ("", "", "f", "d")


def pack(fields: dict[str, Any], state: Any) -> bytes:
    """From a `CharacterState`'s plain fields and its row of `STATE`."""
    kind, *sizes = fields["shape"]
    sizes = np.ravel(sizes).tolist()
    own = {
        "position": fields["position"],
        "rotation": fields["rotation"],
        "sizes": sizes + [0.0] * (3 - len(sizes)),
    }
    numbers = [x for name in _NUMBERS for x in (own[name] if name in own else state[name].ravel().tolist())]
    passing, birth = [number for number in state["passing"].tolist() if number], fields.get("ground_birth")
    flags = sum(bool(state[name]) << bit for bit, name in enumerate(_FLAGS))
    flags |= _STANDS_ON_LAST * bool(state["ground_id"]) | _KNOWS_BIRTH * (birth is not None)
    head = _HEADER.pack(
        _MAGIC, VERSION, flags, list(_SHAPES).index(kind) | len(passing) << 4,
        int(state["ground_id"]) or fields["last_ground"], *(birth or (0, 0)), state["ground_triangle"],
        state["ground_part"],
    ) + struct.pack(f"<{len(passing)}q", *passing)  # fmt: skip
    rounded = 0
    while len(body := head + _pack_numbers(numbers)) + _CHECKSUM.size > MAX_BYTES:
        numbers[rounded], rounded = _as_single(numbers[rounded]), rounded + 1
    return body + _CHECKSUM.pack(zlib.crc32(body))


def unpack(data: bytes) -> tuple[dict[str, Any], Any]:
    """The reverse of `pack`. The caller must check the values of the numbers."""
    if len(data) < _HEADER.size + _CODES_SIZE + _CHECKSUM.size or data[:1] != _MAGIC:
        raise InputError("data is cut short, or is no character's state")
    body = data[: -_CHECKSUM.size]
    if _CHECKSUM.unpack(data[len(body) :]) != (zlib.crc32(body),):
        raise InputError("data is cut short or damaged: its checksum is wrong")
    _, version, flags, counts, ground, make, place, triangle, part = _HEADER.unpack_from(body)
    if version != VERSION:
        raise InputError(f"data has format version {version}, and this surefoot reads version {VERSION}")
    try:
        kind, passing = list(_SHAPES)[counts & 15], struct.unpack_from(f"<{counts >> 4}q", body, _HEADER.size)
        numbers = iter(_unpack_numbers(body[_HEADER.size + 8 * len(passing) :]))
    except (IndexError, struct.error):
        raise InputError("data is damaged: its length does not match its header") from None
    if (
        len(passing) > MAX_PASSING
        or not all(0 <= n <= 2 * MAX_ID for n in (ground, *passing))
        or part >= 1 << 15
    ):
        raise InputError("data is damaged: an id or a count is out of range")
    values = {name: tuple(next(numbers) for _ in range(size)) for name, size in _NUMBERS.items()}
    state = np.zeros(1, STATE)
    for name in _NUMBERS.keys() & set(STATE.names or ()):
        state[name] = values[name]
    for bit, name in enumerate(_FLAGS):
        state[name] = flags >> bit & 1
    state["ground_id"], state["passing"][0, : len(passing)] = ground * bool(flags & _STANDS_ON_LAST), passing
    state["ground_triangle"], state["ground_part"] = triangle, part
    sizes = values["sizes"][: _SHAPES[kind]]
    return {
        "position": values["position"],
        "rotation": values["rotation"],
        "shape": (kind, sizes) if kind == "Box" else (kind, *sizes),
        "last_ground": ground,
        "ground_birth": (make, place) if flags & _KNOWS_BIRTH else None,
    }, state


def _as_single(number: float) -> float:
    return struct.unpack("f", struct.pack("f", number))[0]


def _pack_numbers(numbers: list[float]) -> bytes:
    codes = [
        _ZERO
        if x == 0
        else _REPEAT
        if k >= 3 and x == numbers[k - 3]
        else _SINGLE
        if x == _as_single(x)
        else _DOUBLE
        for k, x in enumerate(numbers)
    ]
    written = [x for x, code in zip(numbers, codes, strict=True) if code >= _SINGLE]
    packed = sum(code << 2 * k for k, code in enumerate(codes)).to_bytes(_CODES_SIZE, "little")
    return packed + struct.pack(_layout(codes), *written)


def _unpack_numbers(data: bytes) -> list[float]:
    packed = int.from_bytes(data[:_CODES_SIZE], "little")
    codes = [packed >> 2 * k & 3 for k in range(_COUNT)]
    written, numbers = iter(struct.unpack(_layout(codes), data[_CODES_SIZE:])), list[float]()
    for code in codes:
        numbers.append(0.0 if code == _ZERO else numbers[-3] if code == _REPEAT else next(written))
    return numbers


def _layout(codes: list[int]) -> str:
    return "<" + "".join(_FORMATS[code] for code in codes)

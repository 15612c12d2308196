"""`load_heightfield`."""

import io
import struct
import zlib

import numpy as np

from surefoot._errors import LevelError
from surefoot._geometry import checks
from surefoot._geometry.checks import Floats, VectorLike
from surefoot._geometry.shapes import Heightfield
from surefoot._levels.extras import require
from surefoot._levels.files import PathLike, as_path, read_file, reading
from surefoot._levels.limits import LevelLimits, as_limits, enforce

_PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
_PNG_HEADER = struct.Struct(">IIBB")
_PLAIN_GREY, _GREY_AND_ALPHA, _RGBA = 0, 4, 6
_NPY_START = b"\x93NUMPY"


def load_heightfield(
    path: PathLike,
    cell_size: float | VectorLike = 1.0,
    *,
    height_scale: float = 1.0,
    limits: LevelLimits | None = None,
) -> Heightfield:
    """Read a greyscale PNG (8 or 16 bits) or a `.npy` grid as a heightfield.

    An image's columns run along x and its rows, from the top, along the other horizontal axis. Black is 0
    and white is 1, at either depth. An array is taken as it is, with `[i, j]` lying i cells along x.

    Args:
        path: The file.
        cell_size: Metres between samples, or a pair: along x and along the other axis.
        height_scale: Multiplies every height, so for an image it is the height of white.
        limits: The most that the file may ask for. By default `LevelLimits()`.

    Raises:
        LevelError: The file is missing, damaged, past a limit, or not a grid of heights.
        InputError: An argument is wrong.
    """
    file, factor, allowed = as_path(path), checks.size("height_scale", height_scale), as_limits(limits)
    sides = Heightfield(np.zeros((2, 2)), cell_size).cell_size
    with reading(file):
        heights = _read_grid(read_file(file, allowed), allowed) * factor
        if not np.isfinite(heights).all():
            where = np.argwhere(~np.isfinite(heights))[0].tolist()
            raise LevelError(f"the height at {where} is not finite; fill the gaps in the data first")
        extent = (np.array(heights.shape) - 1) * sides
        enforce(allowed, "coordinate", float(max(np.abs(heights).max(), extent.max())))
        return Heightfield(heights, sides)


def _read_grid(data: bytes, limits: LevelLimits) -> Floats:
    if data.startswith(_PNG_START) and len(data) >= len(_PNG_START) + _PNG_HEADER.size:
        return _read_png(data, limits)
    if data.startswith(_NPY_START):
        return _read_npy(data, limits)
    raise LevelError("it is neither a PNG image nor a .npy array; save the heightmap as one of those")


def _check_shape(shape: tuple[int, ...], limits: LevelLimits) -> None:
    if len(shape) != 2 or min(shape) < 2:
        raise LevelError(f"it must be a grid of at least 2 by 2 heights, not of shape {shape}")
    enforce(limits, "triangles", 2 * (shape[0] - 1) * (shape[1] - 1))


def _read_png(data: bytes, limits: LevelLimits) -> Floats:
    width, height, bits, colour = _PNG_HEADER.unpack_from(data, len(_PNG_START))
    _check_shape((width, height), limits)
    if bits == 16 and colour not in (_PLAIN_GREY, _GREY_AND_ALPHA):
        # Pillow would keep 8 of the bits, and turn slopes into terraces.
        raise LevelError("a 16-bit image in colour is not read; save it as plain greyscale")
    png = require("PIL.PngImagePlugin", "a PNG heightmap")
    try:
        png.PngImageFile(io.BytesIO(data)).verify()  # Decoding alone skips the checksums.
        if (bits, colour) == (16, _GREY_AND_ALPHA):
            channels = np.asarray(png.PngImageFile(io.BytesIO(_relabelled_as_rgba(data))))
            return (channels[..., 0] * 256.0 + channels[..., 1]).T / 0xFFFF
        image = png.PngImageFile(io.BytesIO(data))
        image.info.pop("transparency", None)
        pixels = np.asarray(image if bits == 16 else image.convert("RGB"))
    except Exception as error:  # Pillow raises many types, with no common base.
        raise LevelError(f"the image is truncated or damaged: {error}") from None
    if bits == 16:
        return pixels.T / 0xFFFF
    if (pixels != pixels[..., :1]).any():
        raise LevelError("the image is in colour, which has no one meaning as height; save it as greyscale")
    return pixels[..., 0].T / 0xFF


def _relabelled_as_rgba(data: bytes) -> bytes:
    """Pillow halves 16-bit grey with alpha. 8-bit RGBA has the same four bytes a pixel, and keeps them."""
    chunk = data[12:24] + bytes([8, _RGBA]) + data[26:29]
    return data[:12] + chunk + struct.pack(">I", zlib.crc32(chunk)) + data[33:]


def _read_npy(data: bytes, limits: LevelLimits) -> Floats:
    """`np.load` would take the memory that the header asks for before it found the data missing."""
    stream, npy = io.BytesIO(data), np.lib.format
    try:
        read_header = (
            npy.read_array_header_1_0 if npy.read_magic(stream)[0] == 1 else npy.read_array_header_2_0
        )
        shape, by_columns, kind = read_header(stream)
    except Exception as error:  # The header is Python source, whose parser raises many types.
        raise LevelError(f"its header is truncated or damaged: {error}") from None
    if kind.kind not in "fiub":
        raise LevelError(f"it must hold real numbers, not {kind}")
    _check_shape(shape, limits)
    count = shape[0] * shape[1]
    if stream.tell() + count * kind.itemsize > len(data):
        raise LevelError(f"it is truncated: it cannot hold {shape[0]:,} by {shape[1]:,} heights")
    values = np.frombuffer(data, kind, count, stream.tell())
    return values.reshape(shape, order="F" if by_columns else "C").astype(np.float64)

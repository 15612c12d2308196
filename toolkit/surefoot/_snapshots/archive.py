"""The container of a saved game: a NumPy `.npz` with a JSON header, uncompressed, and with no pickle in it."""

import io
import json
import os
import shutil
import uuid
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from surefoot._errors import InputError
from surefoot._geometry import checks

File: TypeAlias = str | os.PathLike[str] | IO[bytes]

MAX_BYTES = 1 << 30
MAX_HEADER_BYTES = 1 << 27

_MOST_ARRAYS = 100
_HEADER = "header"


def write(file: File, header: dict[str, Any], arrays: Mapping[str, NDArray[Any]]) -> None:
    """The old file at a path is replaced only once the new one is complete."""
    text, content = json.dumps(header, allow_nan=False, separators=(",", ":")).encode(), io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:  # `np.savez` would give equal games unequal dates
        for name, array in {_HEADER: np.frombuffer(text, np.uint8), **arrays}.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                np.lib.format.write_array(member, np.ascontiguousarray(array), (1, 0), allow_pickle=False)
    _require_size(content.tell(), len(text))
    try:
        if isinstance(file, (str, os.PathLike)):
            _replace(Path(file).resolve(), content.getvalue())
        else:
            _binary(file, "write").write(content.getvalue())
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot write {name_of(file)}: {getattr(error, 'strerror', None) or error}"
        ) from error


def read(file: File) -> tuple[Any, dict[str, NDArray[Any]]]:
    """The header and the arrays, none of which is checked yet. Nothing takes more memory than the file's size."""
    try:
        content = _content_of(file)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read it: {getattr(error, 'strerror', None) or error}") from error
    _require_size(len(content), 0)
    if content.count(b"PK\x01\x02") > 100 * _MOST_ARRAYS:  # listing millions of members would take seconds
        raise InputError("it holds too many files")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
            is_plain = all(member.compress_type == zipfile.ZIP_STORED for member in members)
            if (
                not is_plain
                or len(members) > _MOST_ARRAYS
                or sum(m.compress_size for m in members) > len(content)
            ):
                raise ValueError("it is compressed, or holds too much")
            arrays = {
                member.filename.removesuffix(".npy"): _array_in(archive.read(member)) for member in members
            }
        _require_size(0, arrays[_HEADER].nbytes)
        return json.loads(arrays.pop(_HEADER).tobytes()), arrays
    except InputError:
        raise
    except Exception as error:  # zipfile, NumPy and json raise a dozen kinds between them
        raise InputError(f"it is cut short, damaged or no saved game ({error})") from error


def name_of(file: Any) -> str:
    return os.fspath(file) if isinstance(file, (str, os.PathLike)) else str(getattr(file, "name", "the file"))


def _content_of(file: File) -> bytes:
    if isinstance(file, (str, os.PathLike)):
        _require_size(os.path.getsize(file), 0)
        with open(file, "rb") as opened:
            return _content_of(opened)
    content = bytearray()
    while len(content) <= MAX_BYTES and (block := _binary(file, "read").read(1 << 24)):
        content += block
    return bytes(content)


def _array_in(data: bytes) -> NDArray[Any]:
    """`np.load` would first allocate whatever size the file claims."""
    stream = io.BytesIO(data)
    np.lib.format.read_magic(stream)
    shape, is_fortran, kind = np.lib.format.read_array_header_1_0(stream)
    if is_fortran or kind.kind not in "biuf":
        raise ValueError(f"an array holds {kind}")
    return np.frombuffer(data, kind, offset=stream.tell()).reshape(shape)


def _binary(file: Any, method: str) -> Any:
    if not hasattr(file, method) or isinstance(file, io.TextIOBase):
        raise checks.refuse("file", "a path, or a file that is open in binary mode", file)
    return file


def _require_size(whole: int, header: int) -> None:
    if whole > MAX_BYTES or header > MAX_HEADER_BYTES:
        raise InputError(
            f"it is too large: a saved game has at most {MAX_BYTES >> 20} MiB, and its header {MAX_HEADER_BYTES >> 20}"
        )


def _replace(path: Path, content: bytes) -> None:
    unfinished = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with open(unfinished, "xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.is_file():
            shutil.copymode(path, unfinished)
        os.replace(unfinished, path)
    finally:
        unfinished.unlink(missing_ok=True)

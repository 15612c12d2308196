"""Open a level's files, and say which file an error is about."""

import contextlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from surefoot._errors import LevelError
from surefoot._geometry import checks
from surefoot._levels.limits import LevelLimits, enforce

PathLike: TypeAlias = str | os.PathLike[str]

_LFS_POINTER = b"version https://git-lfs"


def as_path(value: Any) -> Path:
    try:
        return Path(os.fsdecode(value))
    except TypeError:
        raise checks.refuse("path", "the path of a file", value) from None


@contextlib.contextmanager
def about(subject: object) -> Iterator[None]:
    """Put `subject` in front of any `LevelError`, so that readers need only state the cause."""
    try:
        yield
    except LevelError as error:
        raise LevelError(f"{subject}: {error}") from error.__cause__


@contextlib.contextmanager
def reading(path: Path) -> Iterator[None]:
    """The setting in which every reader runs."""
    # Wild numbers overflow on their way to the check that refuses them, which should be all that is heard.
    with about(path), np.errstate(all="ignore"):
        try:
            yield
        except MemoryError:
            raise LevelError("there is not enough memory to load it") from None


def read_file(path: Path, limits: LevelLimits, already_read: int = 0) -> bytes:
    try:
        status = path.stat()
        # Opening a pipe would wait for ever, and a device has no end.
        if not stat.S_ISREG(status.st_mode):
            raise LevelError("it is a folder, not a file" if path.is_dir() else "it is not a regular file")
        enforce(limits, "file_size", already_read + status.st_size)
        data = path.read_bytes()
    except FileNotFoundError:
        raise LevelError("there is no such file") from None
    except (OSError, ValueError) as error:
        raise LevelError(f"it cannot be opened: {getattr(error, 'strerror', None) or error}") from None
    if not data:
        raise LevelError("the file is empty")
    if data.startswith(_LFS_POINTER):
        raise LevelError("it is a Git LFS pointer, not the file itself; run `git lfs pull`")
    return data

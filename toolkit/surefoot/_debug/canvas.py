"""Make and save a figure, without pyplot's global state or a display."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from surefoot._errors import InputError, SurefootError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FORMATS = (".png", ".svg", ".pdf", ".jpg", ".jpeg", ".webp")


def new_figure() -> Figure:
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise SurefootError(
            "drawing needs matplotlib; install surefoot with its 'plot' extra, surefoot[plot]"
        ) from error
    return Figure(figsize=(9, 8), dpi=130, layout="constrained")


def require_drawable(path: Path) -> None:
    """Raise now whatever would stop a picture from being saved, and leave the disk as it was."""
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"cannot write {path}: a picture's name must end in one of {', '.join(_FORMATS)}")
    new_figure()
    existed = os.path.lexists(path)
    try:
        path.open("ab").close()
        if not existed:
            path.unlink()
    except OSError as error:
        raise unwritable(path, error) from error


def save(figure: Figure, path: Path) -> None:
    try:
        figure.savefig(path, bbox_inches="tight")
    except OSError as error:
        raise unwritable(path, error) from error


def unwritable(path: Path, error: OSError) -> InputError:
    return InputError(f"cannot write {path}: {error.strerror or error}")

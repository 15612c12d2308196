"""Find the bytes that a buffer's URI stands for, without the network and without straying over the disk."""

import base64
import os
import re
import unicodedata
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

from surefoot._errors import LevelError
from surefoot._levels.limits import LevelLimits

_NOT_RELATIVE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|[/\\]")
_ADVICE = "put the buffer beside the file and name it so, or export the level as one .glb"


def is_embedded(uri: str) -> bool:
    return uri[:5].lower() == "data:"


def embedded_bytes(uri: str) -> bytes:
    kind, _, payload = uri.partition(",")
    try:
        data = unquote_to_bytes(payload)
        if not kind.lower().endswith(";base64"):
            return data
        data = b"".join(data.split()).rstrip(b"=")
        return base64.b64decode(data + b"=" * (-len(data) % 4), b"-_", validate=True)
    except ValueError:
        raise LevelError("its embedded data is truncated or is not base64") from None


def locate(uri: str, level: Path, limits: LevelLimits) -> Path:
    """The first spelling of `uri` that exists: exporters differ on escapes, and systems on accents."""
    spellings = [
        form.replace("\\", "/")
        for name in (unquote(uri), uri)
        for form in (name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name))
    ]
    if any(_NOT_RELATIVE.match(spelling) for spelling in spellings):
        raise LevelError(f"it is a URL or an absolute path, which is never opened; {_ADVICE}")
    candidates = [level.parent / spelling for spelling in spellings]
    path = next((candidate for candidate in candidates if os.path.exists(candidate)), candidates[0])
    try:
        allowed = _may_open(path, level, limits)
    except ValueError:
        raise LevelError("it is not a possible file name") from None
    if not allowed:
        raise LevelError(
            f"it lies outside the level's folder; {_ADVICE} "
            "(LevelLimits(parent_folders=...) admits .bin files from further up)"
        )
    return path


def _may_open(path: Path, level: Path, limits: LevelLimits) -> bool:
    target = Path(os.path.realpath(path))
    steps = limits.parent_folders if target.suffix.lower() == ".bin" else 0
    # When the level is itself a link, its buffers may lie beside the link or beside what it points to.
    folders = (Path(os.path.realpath(level.parent)), Path(os.path.realpath(level)).parent)
    return any(target.is_relative_to([folder, *folder.parents][: steps + 1][-1]) for folder in folders)

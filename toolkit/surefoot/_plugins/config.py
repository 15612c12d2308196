"""Read the choice of backend from `surefoot.toml` or `pyproject.toml`."""

import codecs
import re
import tomllib
from pathlib import Path
from typing import Any

from surefoot._errors import ConfigError, suggest

KEYS = ("backend", "broadphase", "narrowphase")


def read(path: Path) -> dict[str, str]:
    """The keys that a file sets; none if there is no such file."""
    try:
        text = _decoded(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise ConfigError(f"{path}: cannot be read: {error.strerror}") from error
    shared = path.name == "pyproject.toml"
    try:
        table: Any = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ConfigError(f"{path}: not valid TOML: {error}") from error
    if shared:
        tools = table.get("tool")
        table = tools.get("surefoot", {}) if isinstance(tools, dict) else {}
        if not isinstance(table, dict):
            raise ConfigError(f"{path}: tool.surefoot must be a table, not {table!r}")
    for key, value in table.items():
        if key not in KEYS:
            hint = (
                " Keys go at the top, under no [heading]." if isinstance(value, dict) and not shared else ""
            )
            raise ConfigError(
                f"{path}: unknown key {key!r}.{suggest(key, KEYS)}{hint} The keys are {', '.join(KEYS)}."
            )
        if not isinstance(value, str):
            raise ConfigError(f'{path}: {key} must be a string, such as "native", not {value!r}')
    return table


def _decoded(data: bytes) -> str:
    """The text as Windows and old editors save it, too. Names are ASCII, so only comments can be misread."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    elif b"\0" in data[:2]:
        text = data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", "replace")
    else:
        text = data.decode("utf-8-sig", "replace")
    return re.sub(r"\r+\n?", "\n", text)

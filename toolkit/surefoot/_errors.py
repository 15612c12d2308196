"""Every error that surefoot raises on purpose."""

import difflib
from collections.abc import Iterable


class SurefootError(Exception):
    """The base of all of surefoot's errors."""


class InputError(SurefootError, ValueError):
    """An argument is wrong. The message names it, and nothing was changed."""


class LevelError(SurefootError):
    """A level file cannot be read. The message names the file and the cause."""


class ConfigError(SurefootError):
    """The choice of backend is wrong. The message says where it was made."""


class BackendError(SurefootError):
    """A backend cannot load, broke its contract, or cannot answer a query."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest of `choices`, or nothing when none is near."""
    near = difflib.get_close_matches(word.lower(), list(choices), n=1)
    return f" Did you mean {near[0]!r}?" if near else ""

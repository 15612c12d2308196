"""The disk cache of compiled kernels.

Numba's own cache notices a change only in a function's own file, raises on a damaged file for ever, and does not
read a folder that it cannot write. This one is keyed on every source that a kernel may be built from.
"""

import contextlib
import functools
import hashlib
import logging
import os
import pickle
import sys
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, serialize
from numba.core.compiler import CompileResult

_CORE = Path(__file__).parents[1]
_SHARED_SOURCES = (_CORE / "_kernels", _CORE / "backend")
"""All that the native backend may import from the core."""

_NOTE = "surefoot: compiling kernels. All of them take about a minute, once; the result is cached."
_announce = False
_announced = False


def announce_compiling() -> None:
    """From now on, log one warning when a kernel has to be compiled, to explain the pause."""
    global _announce
    _announce = True


def skip_announcement() -> None:
    """Log nothing about compiling, because the caller explains the pause itself."""
    global _announced
    _announced = True


class KernelCache(caching.NullCache):
    """One file for each signature of a function: a checksum of its sources and its code, and then the code."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._sources = _hash_of_sources(function.__module__)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """The compiled function from the first folder that holds it whole and fresh, or `None`."""
        global _announced
        for path in self._paths(signature, context.codegen()):
            with contextlib.suppress(OSError):
                content = path.read_bytes()
                if content[:32] == self._checksum(content[32:]):
                    return CompileResult._rebuild(context, *pickle.loads(content[32:]))
        if _announce and not _announced:
            _announced = True
            logging.getLogger("surefoot").warning(_NOTE)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """Store a compiled function in the first folder that can be written."""
        code = serialize.dumps(compiled._reduce())
        for path in self._paths(signature, compiled.codegen):
            unfinished = path.with_suffix(f".{uuid.uuid4().hex[:12]}.tmp")
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                unfinished.write_bytes(self._checksum(code) + code)
                os.replace(unfinished, path)
                return
            except OSError:
                with contextlib.suppress(OSError):
                    unfinished.unlink()
        logging.getLogger("surefoot").info("No cache folder is writable; set NUMBA_CACHE_DIR to one.")

    def _checksum(self, code: bytes) -> bytes:
        return hashlib.sha256(self._sources + numba.__version__.encode() + code).digest()

    def _paths(self, signature: Any, codegen: Any) -> list[Path]:
        """In `NUMBA_CACHE_DIR` if that is set, or else beside the source and in the user's cache folder."""
        function, source = self._function, self._function.__code__.co_filename
        target = repr((signature, codegen.magic_tuple(), sys.implementation.cache_tag))
        name = (
            f"{Path(source).stem}.{function.__name__}-{hashlib.sha256(target.encode()).hexdigest()[:16]}.nbc"
        )
        locators = (
            [caching.UserProvidedCacheLocator]
            if numba.config.CACHE_DIR
            else [caching.InTreeCacheLocator, caching.UserWideCacheLocator]
        )
        return [Path(locator(function, source).get_cache_path(), name) for locator in locators]


def _hash_of_sources(module: str) -> bytes:
    """A hash of every source in a module's top-level package, and in the packages that all kernels share."""
    top = Path(sys.modules[module.partition(".")[0]].__file__ or "")
    return b"".join(map(_hash_of_folder, (top.parent if top.stem == "__init__" else top, *_SHARED_SOURCES)))


@functools.cache
def _hash_of_folder(path: Path) -> bytes:
    digest = hashlib.sha256()
    for source in sorted(path.rglob("*.py")) if path.is_dir() else [path]:
        with contextlib.suppress(FileNotFoundError):  # such as an editor's lock, which is a broken link
            digest.update(hashlib.sha256(source.read_bytes()).digest())
    return digest.digest()

"""A disk cache for kernels that notices a change in any source they are built from."""

import functools
import hashlib
import logging
import re
import sys
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache

_IMPORT = re.compile(rb"^from (surefoot[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_NOTE = "surefoot: compiling kernels. All of them take about half a minute, once; the result is cached."
_announce = False
_announced = False


def announce_compiling() -> None:
    """From now on, log one warning when a kernel has to be compiled, to explain the pause."""
    global _announce
    _announce = True


def enable_cache(kernel: Any) -> None:
    try:
        kernel._cache = _KernelCache(kernel.py_func)
    except RuntimeError:
        logging.getLogger("surefoot").info("No cache folder is writable; set NUMBA_CACHE_DIR to one.")


class _KernelCache(FunctionCache):
    def __init__(self, function: Any) -> None:
        super().__init__(function)
        # Numba's own stamp covers only the function's file, so a changed callee would leave stale code.
        self._cache_file._source_stamp = fingerprint(function.__module__)

    def load_overload(self, signature: Any, context: Any) -> Any:
        global _announced
        # Numba would first load all that it knows how to compile, which takes half a second and cached code
        # does not need. It does so again before it compiles anything.
        compiled = None
        with self._guard_against_spurious_io_errors():
            compiled = self._load_overload(signature, context)
        if compiled is None and _announce and not _announced:
            _announced = True
            logging.getLogger("surefoot").warning(_NOTE)
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except OSError as error:
            logging.getLogger("surefoot").info("A kernel could not be cached: %s", error)


@functools.cache
def fingerprint(module: str) -> str:
    """A hash of a module's source and of every source of ours that it imports, however indirectly."""
    digests: dict[str, bytes] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in digests:
            digests[name], imported = _read(name)
            waiting.extend(imported)
    return hashlib.sha256(b"".join(digests[name] for name in sorted(digests))).hexdigest()


@functools.cache
def _read(module: str) -> tuple[bytes, list[str]]:
    path = getattr(sys.modules.get(module), "__file__", None)
    if path is None or not Path(path).is_file():
        return b"", []
    source = Path(path).read_bytes()
    imported = []
    for package, names in _IMPORT.findall(source):
        imported.append(package.decode())
        imported += [f"{package.decode()}.{name.decode()}" for name in re.findall(rb"\w+", names)]
    return hashlib.sha256(source).digest(), imported

"""The bytes of buffers and buffer views, each read or unpacked once, and only when geometry needs it."""

from pathlib import Path

from surefoot._errors import LevelError
from surefoot._levels.extras import require
from surefoot._levels.files import about, read_file
from surefoot._levels.gltf import uris
from surefoot._levels.gltf.document import Entry
from surefoot._levels.limits import LevelLimits, enforce

MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")

_BEST_MESHOPT_RATIO = 1024
"""The codec spends at least one byte on four bytes of 256 vertices."""


class Buffers:
    def __init__(self, level: Path, level_size: int, chunk: memoryview | None, limits: LevelLimits) -> None:
        self._level = level
        self._chunk = chunk
        self._limits = limits
        self._bytes_read = level_size
        self._bytes_unpacked = 0
        self._known: dict[str, memoryview] = {}
        self._files: dict[Path, bytes] = {}

    def reserve(self, size: int) -> None:
        """Account for bytes about to be unpacked, which the size of the file does not bound."""
        self._bytes_unpacked += size
        enforce(self._limits, "file_size", self._bytes_unpacked)

    def view(self, view: Entry) -> memoryview:
        if view.place not in self._known:
            packed = view.extension(*MESHOPT)
            self._known[view.place] = self._unpack(packed) if packed else self._slice(view)
        return self._known[view.place]

    def _slice(self, view: Entry) -> memoryview:
        buffer = self._buffer(view.link("buffer", "buffers"))
        start = view.whole("byteOffset", 0)
        end = start + view.whole("byteLength")
        if end > len(buffer):
            raise LevelError(f"{view.place} ends at byte {end:,}, but its buffer holds only {len(buffer):,}")
        return buffer[start:end]

    def _unpack(self, packed: Entry) -> memoryview:
        meshopt = require("meshopt", "meshopt compression (which `gltfpack` without -c removes)")
        data, count, stride = self._slice(packed), packed.whole("count"), packed.whole("byteStride")
        if not 0 < count * stride <= _BEST_MESHOPT_RATIO * len(data):
            raise LevelError(
                f"{packed.place} has a count of {count:,}, which {len(data):,} bytes cannot hold"
            )
        self.reserve(count * stride)
        mode, kind = packed.text("mode"), packed.text("filter", "NONE")
        try:
            return memoryview(meshopt.decode_gltf_buffer(bytes(data), count, stride, mode, kind).tobytes())
        except (ValueError, RuntimeError) as error:
            raise LevelError(f"the meshopt data of {packed.place} is damaged: {error}") from None

    def _buffer(self, buffer: Entry) -> memoryview:
        if buffer.place not in self._known:
            uri, stated = buffer.text("uri", ""), buffer.whole("byteLength", 0)
            with about(buffer.place if not uri or uris.is_embedded(uri) else f"its buffer {uri[:200]!r}"):
                data = self._fetch(uri, buffer)
                if len(data) < stated:
                    raise LevelError(f"it is truncated: {len(data):,} bytes where {stated:,} are stated")
            self._known[buffer.place] = memoryview(data)
        return self._known[buffer.place]

    def _fetch(self, uri: str, buffer: Entry) -> bytes | memoryview:
        if uris.is_embedded(uri):
            return uris.embedded_bytes(uri)
        if not uri:
            if self._chunk is None or buffer.place != "buffers[0]":
                raise LevelError("it has no uri, and no binary chunk belongs to it")
            return self._chunk
        path = uris.locate(uri, self._level, self._limits)
        if path not in self._files:
            self._files[path] = read_file(path, self._limits, self._bytes_read)
            self._bytes_read += len(self._files[path])
        return self._files[path]

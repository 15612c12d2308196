"""A pool of threads for large batches. Kernels release the GIL, so the threads really run together."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

Result = TypeVar("Result")

_DEFAULT_MOST = 8
"""The Python between kernels holds the GIL, so more threads than this mostly wait."""


class Workers:
    def __init__(self, threads: int | None) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self.threads = threads or min(cores, _DEFAULT_MOST)
        self._pool: ThreadPoolExecutor | None = None
        self._process = 0

    def map(
        self, work: Callable[[int, int], Result], count: int, most: int, parts_each: int = 1
    ) -> list[Result]:
        """`work(first, end)` for even parts of at most `most` items, which do not depend on the threads.

        A thread is woken only if there are `parts_each` for it, since quick parts do not pay for that.
        """
        if count <= most:
            return [work(0, count)]
        parts = -(-count // most)
        results: list[Result] = [None] * parts  # type: ignore[list-item]
        waiting = iter(range(parts))

        def take_parts() -> None:
            for part in waiting:
                results[part] = work(count * part // parts, count * (part + 1) // parts)

        helpers = [
            self._started().submit(take_parts) for _ in range(min(self.threads, parts // parts_each) - 1)
        ]
        try:
            take_parts()
        finally:
            wait(helpers)
        for helper in helpers:
            helper.result()
        return results

    def close(self) -> None:
        if self._pool is not None and self._process == os.getpid():
            self._pool.shutdown()
        self._pool = None

    def _started(self) -> ThreadPoolExecutor:
        # A forked child inherits the pool but none of its threads.
        if self._pool is None or self._process != os.getpid():
            self._pool, self._process = ThreadPoolExecutor(self.threads - 1, "surefoot"), os.getpid()
        return self._pool

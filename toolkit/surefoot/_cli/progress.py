"""Progress on stderr, which leaves stdout to the result."""

import sys
import time

_SECONDS_BETWEEN_LINES = 2.0


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class Progress:
    """Reports the share done in whole lines, which read as well in a log as on a terminal."""

    def __init__(self, total: int) -> None:
        self._total = total
        self._last = time.monotonic()

    def reach(self, done: int) -> None:
        if (now := time.monotonic()) - self._last >= _SECONDS_BETWEEN_LINES:
            self._last = now
            note(f"{done / self._total:5.0%}")

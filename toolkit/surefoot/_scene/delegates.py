"""`Delegate`: a list of handlers that can be called together."""

from collections.abc import Callable
from typing import Any, Generic, ParamSpec

from surefoot._geometry import checks

Arguments = ParamSpec("Arguments")
_EVERYONE: Any = ...  # not None, which may be an owner that was looked up and not found


class Delegate(Generic[Arguments]):
    """Handlers that `broadcast` calls in the order they were added.

    It is typed by the handlers' arguments, as in `Delegate[[int, str]]`. During a broadcast, a handler
    that is removed is not called again, and one that is added waits for the next.
    """

    def __init__(self) -> None:
        self._handlers: tuple[Callable[Arguments, Any], ...] = ()

    def add(self, callback: Callable[Arguments, Any]) -> Callable[Arguments, Any]:
        """Add a handler, unless it is there already. Returns it, so this works as a decorator."""
        if not callable(callback):
            raise checks.refuse("callback", "callable", callback)
        if callback not in self._handlers:
            self._handlers += (callback,)
        return callback

    def remove(self, callback: Callable[Arguments, Any]) -> None:
        """Remove a handler, if it is there."""
        self._handlers = tuple(handler for handler in self._handlers if handler != callback)

    def remove_all(self, owner: object = _EVERYONE) -> None:
        """Remove every handler, or only the methods that are bound to `owner`."""
        self._handlers = tuple(
            handler
            for handler in self._handlers
            if owner is not _EVERYONE and getattr(handler, "__self__", _EVERYONE) is not owner
        )

    def broadcast(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        """Call every handler. If some raise, the rest still run, and then the first exception is raised."""
        errors = []
        handlers = self._handlers
        for handler in handlers:
            if self._handlers is handlers or handler in self._handlers:
                try:
                    handler(*args, **kwargs)
                except Exception as error:
                    errors.append(error)
        raise_first(errors)

    def __len__(self) -> int:
        return len(self._handlers)

    def __contains__(self, callback: object) -> bool:
        return callback in self._handlers


def raise_first(errors: list[Exception]) -> None:
    if errors:
        first, *others = errors
        for other in others[:10]:
            first.add_note(f"Also raised: {other!r}")
        raise first

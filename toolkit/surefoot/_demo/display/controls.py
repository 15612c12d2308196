"""The keyboard and the mouse."""

from direct.showbase.ShowBase import ShowBase
from panda3d import core

from surefoot._demo.game.keys import KEYS, Keys

_ARROWS = ("left", "right", "up", "down")
_DRAG_DEGREES = (150.0, 70.0)
"""The turn for a drag from the middle of the window to its side, and to its top."""


class Controls:
    def __init__(self, base: ShowBase) -> None:
        self._mouse = base.mouseWatcherNode
        self._held: set[str] = set()
        self._tapped: set[str] = set()
        self._pointer: tuple[float, float] | None = None
        base.disable_mouse()  # Panda3D's own camera control
        # Otherwise W with Shift down would arrive as another event, "shift-w".
        self._mouse.set_modifier_buttons(core.ModifierButtons())
        base.buttonThrowers[0].node().set_modifier_buttons(core.ModifierButtons())
        for key in KEYS:
            event = f"arrow_{key}" if key in _ARROWS else key
            base.accept(event, self._press, [key])
            base.accept(f"{event}-up", self._held.discard, [key])

    def keys(self) -> Keys:
        """What is down, or has been since the last call: a tap can be shorter than a frame."""
        keys = frozenset(self._held | self._tapped)
        self._tapped.clear()
        return keys

    def drag(self) -> tuple[float, float]:
        """The degrees left and down that the mouse has dragged the view since the last call."""
        buttons = (core.MouseButton.one(), core.MouseButton.three())
        dragging = self._mouse.has_mouse() and any(map(self._mouse.is_button_down, buttons))
        before, self._pointer = self._pointer, tuple(self._mouse.get_mouse()) if dragging else None
        if before is None or self._pointer is None:
            return 0.0, 0.0
        (x, y), (across, upward) = self._pointer, _DRAG_DEGREES
        return (before[0] - x) * across, (before[1] - y) * upward

    def _press(self, key: str) -> None:
        self._held.add(key)
        self._tapped.add(key)

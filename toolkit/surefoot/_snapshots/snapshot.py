"""`Snapshot`: what users hold of an image."""

from __future__ import annotations

from typing import Any

from surefoot._geometry import checks
from surefoot._scene import stored
from surefoot._scene.scene import Scene
from surefoot._snapshots import pickling, taking
from surefoot._snapshots.image import Image
from surefoot._snapshots.matching import matched


class Snapshot:
    """A manager's changing state, from `CollisionManager.snapshot`.

    It shares with earlier snapshots all that has not changed since. It keeps the components that it names alive, so
    that `restore` can bring back removed ones. Pickled, it holds no meshes, handlers or `user_data`.
    """

    _image: Image
    _origin: object

    @property
    def version(self) -> int:
        """The version of the format that it is pickled in."""
        return stored.FORMAT_VERSION

    def __reduce__(self) -> tuple[Any, ...]:
        return Snapshot, (), pickling.to_data(self._image)

    def __setstate__(self, data: dict[str, Any]) -> None:
        self._image, self._origin = pickling.from_data(data), None


Snapshot.__module__ = "surefoot"  # pickles name the class, so they must not name a private module


def snapshot_of(scene: Scene) -> Snapshot:
    snapshot = Snapshot()
    snapshot._image, snapshot._origin = taking.take(scene), scene.identity
    return snapshot


def image_for(scene: Scene, name: str, snapshot: Any) -> Image:
    """The image of a snapshot with this scene's colliders in it, or an `InputError` that says what differs."""
    if not (isinstance(snapshot, Snapshot) and vars(snapshot)):
        raise checks.refuse(name, "what a manager's snapshot() returned", snapshot)
    return snapshot._image if snapshot._origin is scene.identity else matched(scene, snapshot._image)

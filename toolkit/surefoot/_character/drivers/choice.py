"""Choose a manager's driver."""

from surefoot._character.drivers.direct import DirectDriver
from surefoot._character.drivers.replay import ReplayDriver
from surefoot._character.rules import tolerances as tol
from surefoot._geometry.shapes import Capsule
from surefoot._scene.scene import Scene
from surefoot._world.world import World

Driver = DirectDriver | ReplayDriver


class Drivers:
    """One for each manager, made when a character first moves."""

    def __init__(self, world: World) -> None:
        pointers = world.host.function_pointers()
        self.probe_shape = world.shapes.acquire(Capsule(tol.PROBE_RADIUS, tol.TREAD))
        self.chosen: Driver = (
            DirectDriver(world, self.probe_shape, pointers)
            if pointers
            else ReplayDriver(world, self.probe_shape)
        )


def drivers_of(scene: Scene) -> Drivers:
    if Drivers not in scene.services:
        scene.services[Drivers] = Drivers(scene.world)
    return scene.services[Drivers]

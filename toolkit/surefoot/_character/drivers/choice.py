"""Choose a manager's driver."""

from collections.abc import Callable

from surefoot._character.drivers.direct import DirectDriver
from surefoot._character.drivers.replay import ReplayDriver
from surefoot._character.rules import tolerances as tol
from surefoot._geometry.shapes import Capsule
from surefoot._scene.scene import Scene

Driver = DirectDriver | ReplayDriver


class Drivers:
    """One for each manager, made when a character first moves."""

    def __init__(self, scene: Scene, carry_riders: Callable[[], None]) -> None:
        world = scene.world
        pointers = world.host.function_pointers()
        self.probe_shape = world.shapes.acquire(Capsule(tol.PROBE_RADIUS, tol.TREAD))
        self.carry_riders = carry_riders
        arguments = scene, self.probe_shape, carry_riders
        self.chosen: Driver = DirectDriver(*arguments, pointers) if pointers else ReplayDriver(*arguments)

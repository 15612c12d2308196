"""Choose a manager's driver."""

from collections.abc import Callable

from surefoot._character.drivers.direct import DirectDriver
from surefoot._character.drivers.replay import ReplayDriver
from surefoot._character.rules import tolerances as tol
from surefoot._geometry.shapes import Capsule
from surefoot._world.world import World

Driver = DirectDriver | ReplayDriver


class Drivers:
    """One for each manager, made when a character first moves."""

    def __init__(self, world: World, carry_riders: Callable[[], None]) -> None:
        pointers = world.host.function_pointers()
        self.probe_shape = world.shapes.acquire(Capsule(tol.PROBE_RADIUS, tol.TREAD))
        arguments = world, self.probe_shape, carry_riders
        self.chosen: Driver = DirectDriver(*arguments, pointers) if pointers else ReplayDriver(*arguments)

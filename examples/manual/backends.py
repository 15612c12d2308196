"""The examples of the manual's pages on backends."""

from collections.abc import Generator
from typing import Any

import surefoot as sf
from surefoot.backend import hookimpl

# --8<-- [start:choose]
with sf.CollisionManager(backend="native") as manager:
    print(manager.backend_name)
# --8<-- [end:choose]

# --8<-- [start:profile]
profiler = sf.Profiler()
with sf.CollisionManager(plugins=[profiler]) as manager:
    manager.add(sf.BoxCollisionComponent((20, 0.5, 20), position=(0, -0.5, 0)))
    player = manager.add(sf.CharacterController(position=(0, 1, 0)))
    player.move((4, 0, 0), dt=1 / 60)
    profiler.reset()  # leave out the first move, which loads the kernels
    for _ in range(60):
        player.move((4, 0, 0), dt=1 / 60)
print(profiler)
# --8<-- [end:profile]


# --8<-- [start:wrapper]
class RayCounter:
    rays = 0

    @hookimpl(wrapper=True)
    def raycast(self, rays: Any) -> Generator[None, Any, Any]:
        self.rays += len(rays)
        return (yield)  # the backend's answer


counter = RayCounter()
with sf.CollisionManager(plugins=[counter]) as manager:
    manager.add(sf.SphereCollisionComponent(1))
    manager.raycast((-5, 0, 0), (1, 0, 0))
# --8<-- [end:wrapper]

"""The native backend: bounding volume hierarchies and exact geometry, compiled with Numba.

Only `backend` is public. Select it by its name, `native`.
"""

from surefoot._kernels import announce_compiling
from surefoot.backend import Backend, Capability
from surefoot_native.broadphase.hooks import TreeBroadphase
from surefoot_native.narrowphase.hooks import ExactNarrowphase

__all__ = ["backend"]

announce_compiling()

backend = Backend(
    name="native",
    api_version=2,
    broadphase=TreeBroadphase,
    narrowphase=ExactNarrowphase,
    capabilities=tuple(Capability),
    tolerance=1e-6,
)

"""The reference backend: Bullet does the geometry.

Only `backend` is public. Select it by its name, `pybullet`.
"""

from surefoot.backend import Backend
from surefoot_pybullet import _broadphase
from surefoot_pybullet._narrowphase import hooks as _hooks

__all__ = ["backend"]

backend = Backend(
    name="pybullet",
    api_version=1,
    broadphase=_broadphase.BulletBroadphase,
    narrowphase=_hooks.BulletNarrowphase,
    tolerance=1e-4,
)

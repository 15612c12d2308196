"""3D collision queries and character movement."""

from surefoot._errors import BackendError, ConfigError, InputError, LevelError, SurefootError
from surefoot._geometry.shapes import (
    Box,
    Capsule,
    CollisionType,
    ConvexHull,
    Cylinder,
    Heightfield,
    Mesh,
    Shape,
    Sphere,
)
from surefoot._geometry.vectors import Quat, Vec3

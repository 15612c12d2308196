"""Read levels from files: whole, as named parts, or as a heightfield."""

from surefoot._levels.heightmaps import load_heightfield
from surefoot._levels.limits import LevelLimits
from surefoot._levels.loading import load_mesh, load_parts

__all__ = ["LevelLimits", "load_heightfield", "load_mesh", "load_parts"]

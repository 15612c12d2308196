"""What the scenarios are written with: scenes, walkers, and geometry that owes nothing to any backend."""

from surefoot_conformance.rig.recorder import Recorder
from surefoot_conformance.rig.scene import Scene
from surefoot_conformance.rig.walker import EAST, SHAPES, STILL, UP, WEST, Walker, towards

__all__ = ["EAST", "SHAPES", "STILL", "UP", "WEST", "Recorder", "Scene", "Walker", "towards"]

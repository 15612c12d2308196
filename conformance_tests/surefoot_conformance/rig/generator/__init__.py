"""Seeded scenes, the five promises that are checked in them, and the shrinking of a scene that breaks one.

1. Nobody is ever in or through what stands still, and whoever is inside anything is `crushed`.
2. An idle rider that nothing else touches keeps its place on its deck.
3. A ledge under the step height is climbed.
4. A steady input in a still scene ends in progress or in rest.
5. No move goes further along the ground than was asked.
"""

from surefoot_conformance.rig.generator.recipes import KINDS, generate
from surefoot_conformance.rig.generator.shrinking import verify

__all__ = ["KINDS", "generate", "verify"]

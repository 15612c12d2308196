"""The five promises hold in every frame of generated scenes. A failure prints a small scene that shows it."""

import pytest

from surefoot_conformance.rig.generator import KINDS, generate, verify


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", KINDS)
def test_the_promises_hold_in_a_generated_scene(new_manager, slop, kind, seed):
    assert verify(generate(kind, seed), new_manager, slop) > 0

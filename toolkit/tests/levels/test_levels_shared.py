"""Real exports, against figures measured independently. They are not ours to ship, so these may skip."""

import json
from pathlib import Path

import numpy as np
import pytest

from surefoot import LevelError
from surefoot._levels import load_mesh, load_parts

SHARED = Path(__file__).resolve().parents[4] / "shared"


def samples():
    listings = [SHARED / folder / "expected.json" for folder in ("formats", "levels")]
    if not all(listing.exists() for listing in listings):
        return [pytest.param(None, None, marks=pytest.mark.skip(reason="the sample levels are absent"))]
    return [
        pytest.param(listing.parent / entry["file"], entry, id=entry["file"])
        for listing in listings
        for entry in json.loads(listing.read_text("utf-8"))
    ]


@pytest.mark.parametrize(("path", "expected"), samples())
def test_a_sample_has_its_measured_area_and_bounds(path, expected):
    if expected["triangles"] == 0:
        with pytest.raises(LevelError, match="no triangles"):
            load_mesh(path)
        return
    mesh = load_mesh(path)
    a, b, c = mesh.vertices[mesh.faces].transpose(1, 0, 2)
    assert np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2 == pytest.approx(
        expected["area"], rel=1e-3
    )
    bounds = np.array(expected["bounds"])
    slack = 1e-3 * np.ptp(bounds, axis=0).max()
    np.testing.assert_allclose([mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)], bounds, atol=slack)
    assert len(mesh.faces) == expected["triangles"]
    assert sum(len(part.faces) for part in load_parts(path).values()) == len(mesh.faces)

"""Proof that the conformance suite can fail."""

import os
import re
from pathlib import Path

import pytest

from surefoot._cli import main

HERE = Path(__file__).parent


@pytest.fixture
def installed(name, tmp_path, monkeypatch):
    (info := tmp_path / "broken_backends-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: broken_backends\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[surefoot.backends]\n{name} = broken_backends:{name}\n")
    monkeypatch.syspath_prepend(tmp_path)
    paths = [str(tmp_path), str(HERE), os.getenv("PYTHONPATH")]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(filter(None, paths)))


@pytest.mark.usefixtures("installed")
@pytest.mark.parametrize(
    ("name", "subject", "stated"),
    [
        ("end_position_only", "no-tunnelling", ["the scene", "Obtained:", "Expected:"]),
        (
            "flipped_normals",
            "queries",
            ["id 1: Sphere(radius=0.5) at", "Obtained: Vec3(", "Expected: approx("],
        ),
        ("one_contact_per_mesh", "contract", ["FLOOR_AND_WALL", "[0.02, 0.05]"]),
        ("drops_a_candidate", "contract", ["Extra items in the left set"]),
        ("forgets_a_move", "contract", ["Extra items in the left set"]),
    ],
)
def test_the_suite_catches_a_broken_backend(name, subject, stated, capfd):
    status = main(["conformance", "--backend", name, "--subject", subject, "-x"])
    out = capfd.readouterr().out
    assert status == 1
    assert re.fullmatch(rf"{subject} +\d+ +1 +0", out.splitlines()[-1])
    # A crash in the broken backend would fail the suite too, and prove nothing.
    assert re.search(r"^E +(assert|AssertionError)", out, re.MULTILINE), out
    assert "BackendError" not in out
    assert [words for words in stated if words not in out] == [], out

import re
import sys
from pathlib import Path

import pytest

SKIPPING = """
import dataclasses, pytest, surefoot_native
from surefoot.backend import hookimpl

class Shirker(surefoot_native.backend.narrowphase):
    @hookimpl
    def add_shapes(self):
        pytest.skip("too hard")

backend = dataclasses.replace(surefoot_native.backend, name="shirker", narrowphase=Shirker)
"""


def table(out):
    """The rows of the table by subject, which must end the output."""
    rows = [line.split() for line in out.rpartition(" by subject ")[2].splitlines()[2:]]
    return {subject: tuple(map(int, counts)) for subject, *counts in rows}


def test_backends_lists_what_is_installed_and_what_is_selected(command, install, folder):
    install("wide", "narrowphase=None, capabilities=(), version='2.5'")
    install("broken", source="raise ImportError('no such\\nlibrary')")
    install("hookless", "broadphase=object")
    Path("surefoot.toml").write_text('broadphase = "wide"')
    status, out, _ = command("backends")
    assert status == 0
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert "wide 2.5 broadphase none" in lines
    assert "broken 7.1 unusable backend 'broken' cannot load: ImportError: no such library" in lines
    assert re.search(r"hookless +7\.1 +unusable .* lacks the hook 'set_boxes'", out)
    assert re.search(r"native .* broadphase, narrowphase +triangle_ids, surface_normals", out)
    assert lines[-2:] == [
        f"broadphase: wide, selected by {folder / 'surefoot.toml'}",
        "narrowphase: native, selected by default",
    ]


def test_backends_still_lists_them_when_the_selection_is_wrong(command, monkeypatch):
    monkeypatch.setenv("SUREFOOT_BACKEND", "nativ")
    status, out, err = command("backends")
    assert status == 1
    assert "\nnative " in out
    assert err.startswith("surefoot: SUREFOOT_BACKEND: unknown backend 'nativ'")


def test_only_conformance_takes_options_that_it_does_not_know(command):
    status, _, err = command("backends", "-x")
    assert status == 2
    assert "unrecognized arguments: -x" in err


def test_conformance_ignores_the_users_pytest_and_leaves_only_what_is_asked(
    command, install, folder, monkeypatch
):
    install("plain", "capabilities=()")
    files = {
        "conftest.py": "raise SystemExit('conftest.py was loaded')",
        "pytest.py": "raise SystemExit('pytest.py was loaded')",
        "pytest.ini": "[pytest]\naddopts = --no-such-option",
        "test_theirs.py": "def test_edge(): assert False",
        "surefoot.toml": 'backend = "plain"',
    }
    for name, text in files.items():
        Path(name).write_text(text)
    monkeypatch.setenv("PYTEST_ADDOPTS", "--no-such-option")
    options = "--subject", "Contract", "-k", "on_an_edge or empty", "--junitxml", "report.xml", "-n", "1"
    status, out, err = command("conformance", *options)
    assert status == 0, out + err
    assert "backend 'plain' does not declare the capability 'surface_normals'" in out
    assert "conformance of plain by subject" in out
    assert table(out) == {"contract": (1, 0, 1)}
    assert {path.name for path in folder.iterdir()} == {*files, "report.xml"}


def test_the_four_behaviours_cannot_be_skipped(command, install):
    install("shirker", source=SKIPPING)
    status, out, _ = command("conformance", "--narrowphase", "shirker", "--subject", "step_up", "-x")
    assert status == 1
    assert "no test of step-up may be skipped. Skipped: too hard" in out
    assert table(out) == {"step-up": (0, 1, 0)}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--backend", "nativ"), "unknown backend 'nativ'. Did you mean 'native'?"),
        (("--broadphase", "hookless"), "lacks the hook 'set_boxes'"),
        (("--backend", "loose"), "declares a tolerance of 0.01 m, and the loosest allowed is 0.002 m"),
        (("--subject", "slop"), "unknown subject 'slop'. Did you mean 'slope'?"),
    ],
)
def test_conformance_refuses_in_one_line(command, install, arguments, cause):
    install("loose", "tolerance=0.01")
    install("hookless", "broadphase=object")
    status, out, err = command("conformance", *arguments)
    assert status != 0
    (line,) = (out + err).strip().splitlines()
    assert cause in line


def test_without_pytest_the_extra_is_named(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "pytest", None)
    assert command("conformance") == (
        1,
        "",
        "surefoot: the conformance suite needs pytest: install surefoot with its 'test' extra\n",
    )

import importlib.util
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import surefoot as sf
from surefoot._plugins import discovery

OWN, SHARED = Path("surefoot.toml"), Path("pyproject.toml")
BROKEN = "raise ImportError('no such library')"


def chosen(*arguments, **phases):
    with sf.CollisionManager(*arguments, **phases) as manager:
        return manager.backend_name


def test_each_source_overrules_those_after_it(install, monkeypatch):
    for name in ("shared", "own", "variable", "argument"):
        install(name)
    assert chosen() == "native"
    SHARED.write_text('[tool.surefoot]\nbackend = "shared"')
    assert chosen() == "shared"
    OWN.write_text('backend = "own"')
    assert chosen() == "own"
    monkeypatch.setenv("SUREFOOT_BACKEND", " ")
    assert chosen() == "own"
    monkeypatch.setenv("SUREFOOT_BACKEND", "variable")
    assert chosen() == "variable"
    assert chosen("argument") == "argument"


def test_the_phases_are_chosen_separately(install, monkeypatch):
    install("wide", "narrowphase=None")
    install("fine", "broadphase=None")
    assert chosen("wide") == chosen(broadphase="wide") == "wide+native"
    assert chosen("native", narrowphase="fine") == "native+fine"
    OWN.write_text('narrowphase = "fine"')
    assert chosen(broadphase="wide") == "wide+fine"
    monkeypatch.setenv("SUREFOOT_BACKEND", "wide + native")
    assert chosen() == "wide+native"
    with pytest.raises(sf.ConfigError, match="'wide' has no narrowphase"):
        chosen(narrowphase="wide")


def test_names_match_in_any_letter_case(install):
    install("Mixed")
    assert chosen("mIXED", narrowphase=" NATIVE ") == "Mixed+native"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize(("path", "heading"), [(OWN, ""), (SHARED, "[tool.surefoot]")])
def test_a_file_may_come_from_any_editor(install, path, heading, encoding):
    install("other")
    path.write_bytes(f'# café\r\n{heading}\r\nbackend = "Other"\r\n'.encode(encoding))
    assert chosen() == "other"


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        (OWN, 'backend = "nativ"', "unknown backend 'nativ'. Did you mean 'native'?"),
        (OWN, 'backend = ""', "unknown backend ''"),
        (OWN, 'backend = "nativ"\nbroadphase = "native"\nnarrowphase = "native"', "unknown backend 'nativ'"),
        (OWN, 'bakend = "native"', "unknown key 'bakend'. Did you mean 'backend'?"),
        (OWN, '[tool.surefoot]\nbackend = "native"', "under no [heading]"),
        (OWN, "backend = 3", "backend must be a string"),
        (OWN, "backend = native", "not valid TOML"),
        (OWN, '\nbackend =\xa0"native"', r"""'backend =\xa0"native"'"""),
        (OWN, "backend = " + "9" * 5000, "not valid TOML"),
        (SHARED, '[tool.surefoot]\nbroad_phase = "native"', "Did you mean 'broadphase'?"),
        (SHARED, '[tool.surefoot]\nbackend = ["native"]', "backend must be a string"),
        (SHARED, '[tool.Surefoot]\nbackend = "native"', "Did you mean [tool.surefoot]?"),
        (SHARED, '[tool]\nsurefoot = "native"', "must be a table"),
        (SHARED, '[tool.surefoot\nbackend = "native"', "not valid TOML"),
        (SHARED, "[tool]\nsurefoot.backend = native", "not valid TOML"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_names_the_file_and_the_cause(folder, path, text, cause):
    path.write_text(text, encoding="utf-8")
    with pytest.raises(sf.ConfigError) as caught:
        chosen()
    assert str(caught.value).startswith(f"{folder / path}: ")
    assert cause in str(caught.value)
    assert chosen("native") == "native"


def test_a_mistake_elsewhere_names_its_source(monkeypatch):
    with pytest.raises(sf.ConfigError, match="the arguments: a backend is a name or"):
        chosen(3)
    monkeypatch.setenv("SUREFOOT_BACKEND", "natve")
    with pytest.raises(sf.ConfigError, match="SUREFOOT_BACKEND: unknown backend 'natve'"):
        chosen()


@pytest.mark.parametrize(
    "content",
    [
        b"[project\nname = {{ template }}",
        b'[project]\ndependencies = ["surefoot"]\n<<<<<<< HEAD',
        b'[tool.poetry.dependencies]\nsurefoot = {\n  path = "..",\n}',
        b"[tool.surefoot-extras]\nbroken",
        b'tool = "surefoot"',
        bytes(range(256)),
    ],
    ids=range(6),
)
def test_a_pyproject_without_our_table_does_no_harm(content):
    SHARED.write_bytes(content)
    assert chosen() == "native"


def test_only_our_own_file_must_be_readable():
    SHARED.mkdir()
    assert chosen() == "native"
    OWN.mkdir()
    with pytest.raises(sf.ConfigError, match=r"surefoot\.toml: cannot be read"):
        chosen()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps a working directory from being deleted")
def test_the_working_directory_may_be_gone(folder):
    shutil.rmtree(folder)
    assert chosen() == "native"


def test_a_broken_plugin_harms_only_those_who_select_it(install):
    install("broken", source=BROKEN)
    (install("damaged") / "entry_points.txt").write_text("[surefoot.backends]\nno equals sign")
    OWN.write_text('backend = "broken"\nbroadphase = "native"\nnarrowphase = "native"')
    assert chosen() == "native"
    with pytest.raises(sf.BackendError, match="'broken' cannot load: ImportError: no such library"):
        chosen("broken")


def test_with_pybullet_selected_the_native_backend_is_never_imported():
    if "pybullet" not in discovery.installed() or importlib.util.find_spec("pybullet") is None:
        pytest.skip("the pybullet backend is not installed")
    OWN.write_text('backend = "PyBullet"')
    program = """
import sys, surefoot as sf
manager = sf.CollisionManager()
manager.add(sf.SphereCollisionComponent(1))
hit = manager.raycast((-3, 0, 0), (1, 0, 0))
print(manager.backend_name, round(hit.distance), "surefoot_native" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "pybullet 2 False\n"

import os
import sys

import pytest

from surefoot import _kernels
from surefoot._cli import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An empty working directory, with no backend chosen."""
    (work := tmp_path / "work").mkdir()
    monkeypatch.chdir(work)
    monkeypatch.delenv("SUREFOOT_BACKEND", raising=False)
    return work


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A folder for packages, on the path of this process and of those that it starts."""
    (packages := tmp_path / "site").mkdir()
    monkeypatch.syspath_prepend(packages)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(filter(None, [str(packages), os.getenv("PYTHONPATH")])))
    yield packages
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__")).startswith(str(packages)):
            del sys.modules[name]


@pytest.fixture
def install(site, monkeypatch):
    """Installs a backend: the native one with some fields changed, or else a module with this source."""

    def one(name, changes="", source=None):
        copy = (
            "import dataclasses, surefoot_native\n"
            f"backend = dataclasses.replace(surefoot_native.backend, name={name!r}, {changes})"
        )
        (site / f"plugin_{name}.py").write_text(source or copy)
        (info := site / f"plugin_{name}-7.1.dist-info").mkdir()
        (info / "METADATA").write_text(f"Name: plugin_{name}\nVersion: 7.1\n")
        (info / "entry_points.txt").write_text(f"[surefoot.backends]\n{name} = plugin_{name}:backend\n")
        monkeypatch.syspath_prepend(site)  # which also clears the import system's listings
        return info

    return one


@pytest.fixture
def command(capfd, monkeypatch):
    """Runs `surefoot`, and returns its status, stdout and stderr."""
    monkeypatch.setattr(_kernels.cache, "_announce", False)

    def run(*arguments):
        return main(list(arguments)), *capfd.readouterr()

    return run

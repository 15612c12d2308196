"""`surefoot conformance`. The suite runs in a process of its own, so the core never imports it."""

import argparse
import os
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from surefoot._errors import SurefootError
from surefoot._plugins.host import Host
from surefoot._plugins.selection import PHASES, select

SUMMARY = "Run the conformance suite on a backend."

_SUITE = "surefoot_conformance"
_USERS_SETTINGS = ("PYTEST_ADDOPTS", "PYTEST_PLUGINS")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--backend", metavar="NAME", help="the backend (default: the configured one, or else native)")
    add("--broadphase", metavar="NAME", help="another backend for the broadphase alone")
    add("--narrowphase", metavar="NAME", help="another backend for the narrowphase alone")
    add("--subject", action="append", default=[], metavar="NAME", help="run only this, such as step-up")
    add("--full", action="store_true", help="run every rate, heading and speed")
    parser.epilog = "--subject may be repeated. Other options go to pytest: -x, -k ledge, -n 2, ..."
    parser.allow_abbrev = False  # or one of pytest's options could be taken for the start of ours
    parser.set_defaults(further=[])


def run(options: argparse.Namespace) -> int:
    suite = _suite_folder()
    # A backend that cannot start is one line here, and hundreds of errors in pytest.
    Host(select(options.backend, options.broadphase, options.narrowphase)).close()
    with tempfile.TemporaryDirectory(prefix="surefoot-") as scratch:
        command = [sys.executable, "-m", "pytest", str(suite), *_isolation(suite, Path(scratch))]
        status = subprocess.call([*command, *_passed_on(options)], env=_environment(scratch))
    if status < 0:
        raise SurefootError(f"the suite was ended by signal {-status}")
    return status


def _suite_folder() -> Path:
    if find_spec("pytest") is None:
        raise SurefootError("the conformance suite needs pytest: install surefoot with its 'test' extra")
    found = find_spec(_SUITE)
    if found is None or found.origin is None:
        raise SurefootError(f"the package {_SUITE} is missing: install surefoot again")
    return Path(found.origin).resolve().parent


def _isolation(suite: Path, scratch: Path) -> list[str]:
    """Options with which the suite runs the same in any folder, and leaves nothing in it."""
    settings = scratch / "pytest.ini"
    settings.write_text("[pytest]\n")
    plugins = [f"{_SUITE}.plugin", "no:cacheprovider", *(["xdist.plugin"] if find_spec("xdist") else [])]
    return [
        *("-c", str(settings), f"--rootdir={suite}", "--noconftest", "--import-mode=importlib"),
        *(word for plugin in plugins for word in ("-p", plugin)),
    ]


def _passed_on(options: argparse.Namespace) -> list[str]:
    named = [(name, getattr(options, name)) for name in ("backend", *PHASES)]
    named += [("subject", subject) for subject in options.subject]
    return [
        *("-q", "-rfEs", "--showlocals"),  # first, so that the user's own options overrule them
        *(f"--{name}={value}" for name, value in named if value is not None),
        *(["--full"] if options.full else []),
        *(word for word in options.further if word != "--"),
    ]


def _environment(scratch: str) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _USERS_SETTINGS} | {
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "PYTHONSAFEPATH": "1",  # the working directory's modules must not hide installed ones
        "PYTHONDONTWRITEBYTECODE": "1",
        "HYPOTHESIS_STORAGE_DIRECTORY": scratch,
    }

import json

import pytest

from surefoot import _kernels
from surefoot._cli import main


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Runs the command in an empty folder, and returns its status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SUREFOOT_BACKEND", raising=False)
    # The command turns the note about compiling on for good; this turns it off again for other tests.
    monkeypatch.setattr(_kernels.cache, "_announce", False)

    def command(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return command


@pytest.fixture
def walk(run):
    """The JSON report of a short walk."""

    def report(*arguments):
        status, out, err = run("walk", "--characters", 10, "--seconds", 0.5, "--json", *arguments)
        assert status == 0, err
        return json.loads(out)

    return report


@pytest.fixture
def mistake(run):
    """The one line with which a command line is refused, before any walking."""

    def message(*arguments):
        status, out, err = run(*arguments)
        assert status != 0
        assert out == ""
        assert len(err.splitlines()) == 1
        return err

    return message

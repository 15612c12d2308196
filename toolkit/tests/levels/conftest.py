import pytest
from levels.level_files import write

from surefoot import LevelError
from surefoot._levels import load_mesh


@pytest.fixture
def load(tmp_path):
    """Saves a level under a name, and loads it."""
    return lambda name, content, **options: load_mesh(write(tmp_path, name, content), **options)


@pytest.fixture
def refusal(load):
    """The message with which a level is refused, which must be one line that names the file."""

    def message(name, content, **options):
        with pytest.raises(LevelError) as caught:
            load(name, content, **options)
        _, found, cause = str(caught.value).partition(name.rpartition("/")[2] + ": ")
        assert found
        assert "\n" not in cause
        return cause

    return message

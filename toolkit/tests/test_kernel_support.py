"""The kernel cache, `Direct`, and guards on what the kernels take from Numba's private parts."""

import os
import subprocess
import sys

import numba
import numpy as np
import pytest

from surefoot._kernels import Direct, options, subkernel
from surefoot._kernels.linking import KernelCompiler


def test_kernels_run_without_reference_counting_and_so_cannot_allocate():
    with pytest.raises(numba.NumbaError, match="NRT"):
        numba.njit(**options.OPTIONS)(lambda: np.zeros(3).sum())()


def test_a_subkernel_is_compiled_once_for_all_constants_and_widths():
    following = subkernel(lambda number: number + 1)
    assert (
        numba.njit(
            lambda small: following(1) + following(2) + following(small), pipeline_class=KernelCompiler
        )(np.int32(3))
        == 9
    )
    assert len(following.overloads) == 1


@pytest.mark.parametrize(
    "wrong",
    [np.ones(6)[::2], np.ones(3, np.float32), np.ones((3, 1)), 1.0],
    ids=["strided", "float32", "2-D", "number"],
)
def test_under_test_direct_refuses_what_it_was_not_compiled_for(wrong):
    last = Direct(numba.njit(lambda numbers: numbers[2]))
    assert last.call(np.arange(3.0)) == 2
    with pytest.raises(TypeError, match=r"contiguous|compiled for"):
        last.call(wrong)


SOURCES = {
    "__init__": "",
    "relative": "VALUE = 1\n",
    "renamed": "VALUE = 10\n",
    "main": """
import toy.renamed as other
from surefoot._kernels import Callback, call_pointer, kernel
from .relative import VALUE

@Callback
def offset(number):
    return number + other.VALUE

@kernel
def answer(function):
    return call_pointer(function, (VALUE,))
""",
}


@pytest.fixture
def toy(tmp_path):
    (package := tmp_path / "toy").mkdir()
    for name, source in SOURCES.items():
        (package / f"{name}.py").write_text(source)
    return package


def run(toy, before="", **environment):
    """The toy's answer, and how many of its two functions came from the cache."""
    program = (
        f"{before}\nfrom toy.main import answer, offset\n"
        "print(answer(offset.address), len(answer.stats.cache_hits) + offset._function.cache_hits)"
    )
    settings = os.environ | {"PYTHONDONTWRITEBYTECODE": "1", "NUMBA_CACHE_DIR": ""} | environment
    printed = subprocess.check_output(
        [sys.executable, "-c", program], cwd=toy.parent, env=settings, text=True
    )
    return tuple(map(int, printed.split()))


def test_the_cache_is_used_until_any_source_changes_however_it_is_imported(toy):
    assert [run(toy), run(toy)] == [(11, 0), (11, 2)]
    (toy / "relative.py").write_text("VALUE = 2\n")
    assert run(toy) == (12, 0)
    (toy / "renamed.py").write_text("VALUE = 20\n")
    assert run(toy) == (22, 0)
    assert len(list(toy.rglob("*.nbc"))) == 2


def test_a_damaged_cache_file_is_compiled_again(toy):
    run(toy)
    truncated, flipped = toy.rglob("*.nbc")
    truncated.write_bytes(truncated.read_bytes()[:100])
    content = bytearray(flipped.read_bytes())
    content[len(content) // 2] ^= 1
    flipped.write_bytes(content)
    assert [run(toy), run(toy)] == [(11, 0), (11, 2)]


READ_ONLY = """
import os, sys
def refuse_writing(event, arguments):
    if event == "os.mkdir" or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
        raise PermissionError("read-only file system")
sys.addaudithook(refuse_writing)
"""


def test_a_read_only_install_uses_the_cache_that_it_has_and_runs_without_one(toy):
    assert run(toy, READ_ONLY) == (11, 0)
    assert not list(toy.rglob("*.nbc"))
    assert [run(toy), run(toy, READ_ONLY)] == [(11, 0), (11, 2)]


@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache folder is found differently elsewhere")
def test_where_the_install_cannot_be_written_the_users_cache_folder_serves(toy, tmp_path):
    (toy / "__pycache__").write_text("a file where the folder would go")
    assert [run(toy, XDG_CACHE_HOME=str(tmp_path / "home")) for _ in range(2)] == [(11, 0), (11, 2)]

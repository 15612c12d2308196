"""Guards on what the kernels take from Numba's private parts."""

import os
import subprocess
import sys
import textwrap

import numba
import numpy as np
import pytest

from surefoot._kernels import linking, options, subkernel


def test_kernels_run_without_reference_counting_and_so_cannot_allocate():
    with pytest.raises(numba.NumbaError, match="NRT"):
        numba.njit(**options._ENTRY)(lambda: np.zeros(3).sum())()


def test_a_step_is_compiled_once_and_gets_no_machine_code_of_its_own():
    step = subkernel(lambda number: number + 1)
    assert numba.njit(**options._ENTRY)(lambda small: step(1) + step(2) + step(small))(np.int32(3)) == 9
    (compiled,) = step.overloads.values()
    assert linking.IS_AVAILABLE
    assert not list(compiled.library.get_defined_functions())


def run(folder, **environment):
    program = "import surefoot_toy_entry as toy; print(toy.answer(), len(toy.answer.stats.cache_hits))"
    settings = os.environ | {"PYTHONDONTWRITEBYTECODE": "1", "NUMBA_CACHE_DIR": ""} | environment
    return subprocess.check_output(
        [sys.executable, "-c", program], cwd=folder, env=settings, text=True
    ).split()


@pytest.fixture
def toy(tmp_path):
    (tmp_path / "surefoot_toy_value.py").write_text("VALUE = 1\n")
    source = """
        from surefoot._kernels import kernel
        from surefoot_toy_value import VALUE

        @kernel
        def answer():
            return VALUE
    """
    (tmp_path / "surefoot_toy_entry.py").write_text(textwrap.dedent(source))
    return tmp_path


def test_the_cache_is_used_until_a_constant_in_another_file_changes(toy):
    assert [run(toy), run(toy)] == [["1", "0"], ["1", "1"]]
    (toy / "surefoot_toy_value.py").write_text("VALUE = 2\n")
    assert run(toy) == ["2", "0"]


@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache folder is found differently elsewhere")
def test_without_a_writable_cache_folder_kernels_still_run(toy):
    (toy / "__pycache__").write_text("a file where the folder would go")
    assert run(toy, XDG_CACHE_HOME=str(toy / "__pycache__")) == ["1", "0"]

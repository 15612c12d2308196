"""`conftest.py` checks that no test needs a kernel that the warm-up has left out."""

import subprocess
import sys


def test_the_command_shows_its_progress_and_leaves_no_kernel_uncompiled():
    program = (
        "from surefoot._cli import main; from surefoot._kernels import KERNELS; status = main(['warm-up']);"
        "print(status, len(KERNELS) > 30, [kernel.__name__ for kernel in KERNELS if not kernel.signatures])"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "0 True []\n", done.stderr
    assert "100%|" in done.stderr

import json
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")
def test_a_damaged_file_gives_a_shape_or_a_level_error(tmp_path):
    command = [sys.executable, "-m", "levels.level_fuzzer", tmp_path, "1", "300"]
    run = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    # Damage that was always fatal, or never, would exercise little.
    assert min(json.loads(run.stdout).values()) > 300

import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("module", "imported"), [("calibration/fit", "runtime.loop"), ("touches/follower", "detect.detector")]
)
def test_the_rule_for_imports_catches_a_wrong_one(root, tmp_path, module, imported):
    shutil.copytree(root / "tracker", tmp_path / "tracker")
    shutil.copy(root / "pyproject.toml", tmp_path)
    with (tmp_path / f"tracker/{module}.py").open("a") as source:
        source.write(f"import tracker.{imported}\n")

    linter = Path(sys.executable).with_name("lint-imports")
    done = subprocess.run([linter], cwd=tmp_path, capture_output=True, text=True)

    assert done.returncode == 1 and f"tracker.{imported}" in done.stdout

"""Other people's recordings of real hands, judged by the check that lies beside them."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    "clip", ["ftir-five-fingers.avi", "ftir-hovering.avi", "rear-di.m4v", "rear-di-faint.avi"]
)
def test_real_fingertips_are_found(shared, clip):
    words = ["--command", f"{sys.executable} -m tracker", "--clip", clip]
    done = subprocess.run(
        [sys.executable, shared / "acceptance/footage.py", *words], capture_output=True, text=True
    )

    assert done.returncode == 0, done.stdout + done.stderr

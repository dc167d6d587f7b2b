import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def receivers(root):
    """The static builds, by processor."""
    paths = subprocess.check_output([root / "android/build"], text=True).splitlines()
    return {path.rpartition("receiver-")[2]: Path(path) for path in paths}

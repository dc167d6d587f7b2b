import os
import subprocess
import time
import tty
from pathlib import Path

import pytest
from browser import browsing
from guest import Guest, build_image


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def receivers(root):
    """The static builds, by processor."""
    paths = subprocess.check_output([root / "android/build"], text=True).splitlines()
    return {path.rpartition("receiver-")[2]: Path(path) for path in paths}


@pytest.fixture(scope="session")
def image(tmp_path_factory, receivers):
    return build_image(tmp_path_factory.mktemp("image"), receivers["x86-64"])


@pytest.fixture(scope="module")
def guest(request, tmp_path_factory, image):
    with Guest(
        *image, tmp_path_factory.mktemp("share"), getattr(request.module, "OWN_CLOCK", False)
    ) as guest:
        guest.wait_for_boot()
        guest.line = os.open(guest.port, os.O_RDWR | os.O_NOCTTY)  # QEMU reads a pty only while it is held
        tty.setraw(guest.line)
        time.sleep(1.2)  # and looks once a second
        yield guest
        os.close(guest.line)


@pytest.fixture
def page():
    with browsing() as page:
        yield page

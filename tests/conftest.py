import os
import tempfile
from pathlib import Path
from types import SimpleNamespace

import hypothesis
import pytest
from support.kiosk import Kiosk

from tracker.config import Detection
from tracker.detect.binarize.devices import choose_backend
from tracker.detect.binarize.opencv import OpenCVBackend
from tracker.errors import InputError
from tracker.simulator.gestures import GESTURES
from tracker.testing import Simulator

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


def pytest_itemcollected(item):
    if "kiosk" in item.fixturenames:
        item.add_marker("slow")


@pytest.fixture(autouse=True)
def own_places(monkeypatch):
    """Keep the user's own config and daemon out of it. The folder is short enough for a socket."""
    with tempfile.TemporaryDirectory() as home:
        for kind in ("CONFIG", "DATA", "STATE"):
            monkeypatch.setenv(f"XDG_{kind}_HOME", f"{home}/{kind.lower()}")
        for name in ("RUNTIME_DIRECTORY", "STATE_DIRECTORY", "NOTIFY_SOCKET", "TWINTOUCH_DEBUG"):
            monkeypatch.delenv(name, raising=False)
        yield Path(home)


@pytest.fixture(scope="session")
def opencl():
    """TWINTOUCH_TEST_DEVICE names a device. Then it must work."""
    device = os.environ.get("TWINTOUCH_TEST_DEVICE")
    try:
        return choose_backend(Detection(backend="opencl", device=device))
    except InputError as error:
        if device:
            raise
        pytest.skip(str(error))


@pytest.fixture(params=["cpu shape", "gpu shape"])
def shaped(request, opencl):
    backend = type(opencl)(opencl.device, cpu_shape=request.param == "cpu shape")
    backend.discrete = not backend.cpu_shape
    return backend


@pytest.fixture(params=["opencl", "opencv"])
def backend(request):
    return request.getfixturevalue("opencl") if request.param == "opencl" else OpenCVBackend()


@pytest.fixture
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "reference").is_dir():
        pytest.skip("needs other people's data, in ../shared")
    return folder


@pytest.fixture
def kiosk(tmp_path):
    kiosk = Kiosk(tmp_path)
    yield kiosk
    kiosk.board.close()


@pytest.fixture(scope="session")
def film(tmp_path_factory):
    """Videos of the four gestures, with their settings."""
    table, folder = Simulator(fps=30), tmp_path_factory.mktemp("film")
    for gesture in GESTURES.values():
        gesture(table)
    videos, (config, calibration) = table.save(folder), table.save_settings(folder)
    return SimpleNamespace(
        table=table, videos=videos, words=[*videos, "--config", config, "--calibration", calibration]
    )

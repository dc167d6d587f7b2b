import tempfile
from pathlib import Path
from types import SimpleNamespace

import hypothesis
import pytest
from support.kiosk import Kiosk

from tracker.simulator.gestures import GESTURES
from tracker.support.system import IS_LINUX
from tracker.testing import Simulator

pytest_plugins = ["support.backends"]

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


def pytest_itemcollected(item):
    if "kiosk" in item.fixturenames:
        item.add_marker("slow")
    if (needs := item.get_closest_marker("linux")) and not IS_LINUX:
        item.add_marker(pytest.mark.skip(f"needs Linux's {needs.args[0]}"))


@pytest.fixture(autouse=True)
def own_places(monkeypatch):
    """Keep the user's own config and daemon out of it. The folder is short enough for a socket."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        for kind in ("CONFIG", "DATA", "STATE"):
            monkeypatch.setenv(f"XDG_{kind}_HOME", f"{home}/{kind.lower()}")
        monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", f"{home}/local")
        for name in ("RUNTIME_DIRECTORY", "STATE_DIRECTORY", "NOTIFY_SOCKET", "TWINTOUCH_DEBUG"):
            monkeypatch.delenv(name, raising=False)
        yield Path(home)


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


@pytest.fixture
def lesson(tmp_path, tmp_path_factory):
    """A copy of one that is taught once."""
    from support.lessons import lesson_bytes

    (path := tmp_path / "table.lesson").write_bytes(lesson_bytes(tmp_path_factory.getbasetemp()))
    return path

"""Calibration on running cameras."""

import itertools
import time

from support.commands import eventually
from support.tables import calibration_of, small_table

from tracker.calibration.file import load_calibration
from tracker.calibration.keeping import Keeper
from tracker.calibration.targets import Grid
from tracker.config import Config
from tracker.detect.binarize.opencv import OpenCVBackend, OpenCVBinarizer
from tracker.errors import DeviceError
from tracker.output.outputs import Outputs
from tracker.runtime.guide import guide as guiding
from tracker.runtime.guide.guide import Guide
from tracker.runtime.loop import Loop
from tracker.testing import Simulator
from tracker.tools.pictures.targets import errors_png
from tracker.tools.simulator.performance import Performance
from tracker.types import FrameSet
from tracker.web.service import Question, Service


def guided(table, folder):
    loop = Loop(Config(), calibration_of(table), OpenCVBackend(), Outputs(Config()))
    return loop, Guide(loop, Keeper(folder / "calibration.json", errors_png))


def test_a_pass_with_an_undo_sends_no_touch_and_applies_at_once(tmp_path):
    loop, guide = guided(Simulator(), tmp_path)
    show, touches = Performance(loop, guide, endless=True), []
    loop.watch(lambda frame_set, update: touches.extend(update.touches))
    frame_sets = show.frame_sets()

    guide.start(Grid(5, 4))
    loop.take(itertools.takewhile(lambda _: guide.target < 3, frame_sets))
    while not show.table.fingers(loop.snapshot.update.t):  # the very frame in which the next finger lands
        loop.take([next(frame_sets)])
    guide.undo()
    assert guide.target == 2
    loop.take(itertools.takewhile(lambda _: guide.running, frame_sets))

    assert guide.phase == "done" and not touches
    assert loop.snapshot.calibration == load_calibration(tmp_path / "calibration.json")
    loop.take(itertools.islice(frame_sets, 150))
    assert touches and max(show.errors_mm) < 1.5


def test_it_gives_up_when_nothing_is_touched(tmp_path, monkeypatch):
    table = small_table()
    loop, guide = guided(table, tmp_path)
    guide.start(Grid())
    later = time.monotonic() + 61
    monkeypatch.setattr(guiding.time, "monotonic", lambda: later)

    loop.take([FrameSet(table.frames(0), [0, 0])])

    assert guide.phase == "failed" and not any(tmp_path.iterdir())
    loop.take([FrameSet(table.frames(0), [1, 1])])
    assert len(loop.stills()) == 2  # the frames are tracked again


def test_a_calibration_outlives_a_device_error(tmp_path, monkeypatch, caplog):
    def fail(*_):
        monkeypatch.undo()
        raise DeviceError("OpenCL failed")

    table = small_table()
    table.tap((24, 13), seconds=0.7)
    loop, guide = guided(table, tmp_path)
    guide.start(Grid())
    monkeypatch.setattr(OpenCVBinarizer, "collect", fail)

    loop.take(FrameSet(frames, [t, t]) for frames, t in table.shots())

    assert guide.target == 1 and "goes on with OpenCV" in caplog.text


def test_the_terminal_guides_undoes_and_cancels(kiosk):
    before = kiosk.calibration.read_bytes()
    with kiosk.start("calibrate") as command:
        command.logs("Touch target 1 (row 1, column 1) of 45: 24 mm across, 13 mm down.")

        def press():
            for fingers, seconds in (([(24, 13)], 0.8), ([], 0.5)):
                kiosk.touch(*fingers)
                time.sleep(seconds)
            return "Touch target 2" in command.log

        time.sleep(0.5)
        eventually(press)
        command.process.stdin.write(b"u\n")
        command.logs("Touch target 1", 2)
        command.process.stdin.write(b"c\n")

        assert command.process.wait(30) == 0
        assert "Nothing has changed" in command.log and kiosk.calibration.read_bytes() == before


def test_a_target_that_takes_no_press_is_left_out(tmp_path, monkeypatch):
    table, now = small_table(), time.monotonic()
    loop, guide = guided(table, tmp_path)
    guide.start(Grid())
    monkeypatch.setattr(guiding.time, "monotonic", lambda: now + 40)

    loop.take([FrameSet(table.frames(0), [0, 0])])

    assert guide.target == 1 and "target 1 (row 1, column 1), so it is left out" in guide.messages[0]


def test_the_pages_targets_lie_where_the_display_is(tmp_path):
    config = Config().with_output(region=(0.5, 0, 1, 0.5))
    loop = Loop(config, None, OpenCVBackend(), Outputs(config))
    guide = Guide(loop, Keeper(tmp_path / "calibration.json", errors_png))

    Service(loop, guide, dict)._action(Question(ask="calibrate", columns=3, rows=3, margin=0))()

    assert guide.session.grid.shares()[::8] == [(0, 0), (1, 1)]
    assert guide.session.targets_mm[::8] == [(470, 0), (940, 265)]

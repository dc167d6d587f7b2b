"""Calibration on running cameras."""

import itertools
import time

import pytest
from support.commands import eventually
from support.tables import rig_for, small_table

from tracker.calibration import guide as guiding
from tracker.calibration.file import load_calibration
from tracker.calibration.guide import Guide
from tracker.calibration.targets import Grid
from tracker.config import Output
from tracker.errors import DeviceError
from tracker.loop import Loop
from tracker.output.outputs import Outputs
from tracker.simulator.performance import Performance
from tracker.testing import Simulator
from tracker.types import Shot


def test_a_pass_with_an_undo_sends_no_touch_and_applies_at_once(tmp_path):
    loop = Loop(rig_for(Simulator()), Outputs(Output()))
    guide = Guide(loop, tmp_path / "calibration.json", lambda made: loop.use(loop.rig.renewed(made)))
    show, touches = Performance(guide, endless=True), []
    loop.watchers.append(lambda shot, update: touches.extend(update.touches))
    shots = show.shots()

    guide.start(Grid(5, 4))
    loop.take(itertools.takewhile(lambda _: guide.target < 3, shots))
    while not show.table.fingers(loop.latest.t):  # the very frame in which the next finger lands
        loop.take([next(shots)])
    guide.undo()
    assert guide.target == 2
    loop.take(itertools.takewhile(lambda _: guide.running, shots))

    assert guide.phase == "done" and not touches
    assert loop.rig.calibration == load_calibration(tmp_path / "calibration.json")
    loop.take(itertools.islice(shots, 150))
    assert touches and max(show.errors_mm) < 1.5


def test_it_gives_up_when_nothing_is_touched(tmp_path, monkeypatch):
    table = small_table()
    loop = Loop(rig_for(table), Outputs(Output()))
    guide = Guide(loop, tmp_path / "calibration.json", pytest.fail)
    guide.start(Grid())
    later = time.monotonic() + 61
    monkeypatch.setattr(guiding.time, "monotonic", lambda: later)

    loop.take([Shot(table.frames(0), [0, 0])])

    assert guide.phase == "failed" and not loop.diversion
    assert not any(tmp_path.iterdir())


def test_a_device_error_ends_the_calibration_and_not_the_tracking(tmp_path, monkeypatch):
    def fail(shot):
        raise DeviceError("OpenCL failed")

    table = small_table()
    loop = Loop(rig_for(table), Outputs(Output()))
    guide = Guide(loop, tmp_path / "calibration.json", pytest.fail)
    guide.start(Grid())
    monkeypatch.setattr(guide.session, "process", fail)

    loop.take([Shot(table.frames(0), [0, 0])])

    assert guide.phase == "failed" and not loop.diversion
    assert "Tracking with OpenCV" in loop.rig.fault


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

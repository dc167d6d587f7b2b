"""Each fault comes with a finger down, and is judged by the bytes that the board decodes."""

import contextlib
import signal
import time

import pytest
from support.commands import eventually, twintouch
from support.kiosk import LEFT, RIGHT

from tracker.backends import choice, devices
from tracker.capture.feed import START_S
from tracker.config import Config
from tracker.daemon.control import ask
from tracker.daemon.crashes import CrashGuard
from tracker.geometry.rig import Rig

pytestmark = pytest.mark.slow


def press_both(kiosk):
    kiosk.settle()
    kiosk.touch(LEFT, RIGHT)
    kiosk.board_has(LEFT, RIGHT)


@pytest.mark.parametrize("fault", ["stall", "unplug", "repeat", "frozen", "corrupt", "resized", "enormous"])
def test_a_failed_camera_cancels_its_half_and_rejoins(kiosk, fault):
    with kiosk.start():
        press_both(kiosk)

        kiosk.spoil("left", fault)
        kiosk.board_has(RIGHT)
        assert kiosk.endings() == ["cancel"]
        eventually(lambda: 'Camera "left"' in " ".join(ask("status")["problems"]))

        kiosk.mend("left")
        kiosk.board_has(LEFT, RIGHT)  # it shows a finger only if its exposure was set again
        kiosk.touch()
        kiosk.board_has()
        assert kiosk.endings() == ["cancel", "up", "up"]


def test_a_camera_and_a_port_that_are_absent_at_boot_are_waited_for(kiosk):
    kiosk.spoil("left", "unplug")
    kiosk.spoil("right", "silent")
    kiosk.pull_cable()
    with kiosk.start() as daemon:
        daemon.logs("Waiting for it", 3)
        status = twintouch("status", status=1).stdout
        assert "is absent" in status and "USB bus" in status and "Cannot open the port" in status

        kiosk.mend("left")
        kiosk.mend("right")
        kiosk.connect_board()
        press_both(kiosk)
        assert daemon.log.count("Waiting for it") == 3


def test_a_camera_that_does_not_fit_the_calibration_is_refused_at_the_start_and_waited_out_later(kiosk):
    kiosk.spoil("left", "unplug")
    kiosk.request(impostor="left")
    with kiosk.start() as daemon:
        eventually(lambda: (status := ask("status")) and status["uptime_s"] > START_S + 1)
        kiosk.touch(RIGHT)
        kiosk.board_has(RIGHT)
        assert {"is absent" in ask("status")["problems"][0] for _ in range(50)} == {True}

        kiosk.mend("left")
        eventually(lambda: "was calibrated at 320x240" in ask("status")["problems"][0])
        kiosk.request(impostor=None)
        eventually(lambda: not ask("status")["degraded"])
        assert kiosk.endings() == []

    kiosk.request(impostor="left")
    with kiosk.start() as daemon:
        assert daemon.process.wait(30) == 2
        assert "its frames are 160x120" in daemon.log


def test_after_the_cable_is_back_the_first_report_is_the_present(kiosk):
    with kiosk.start() as daemon:
        press_both(kiosk)
        kiosk.pull_cable()
        daemon.logs("went away")
        kiosk.touch(RIGHT)
        eventually(lambda: ask("status")["touches"] == 1)

        kiosk.connect_board()
        kiosk.board_has(RIGHT)
        assert [event.kind for event in kiosk.board.events if event.kind != "move"] == ["down"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_releases_every_touch_even_with_a_camera_stuck(kiosk, number):
    with kiosk.start() as daemon:
        press_both(kiosk)
        kiosk.spoil("left", "stall")

        assert daemon.end(number) == 0
        kiosk.board_has()
        assert kiosk.endings() == ["cancel"] * 2
        assert "Latency from frame to last byte: median" in daemon.log and "dropped" in daemon.log


def test_a_dead_thread_ends_the_process(kiosk):
    with kiosk.start() as daemon:
        press_both(kiosk)
        kiosk.spoil("left", "bug")

        assert daemon.process.wait(30) == 1
        kiosk.board_has()
        assert kiosk.endings() == ["cancel"] * 2
        assert 'The thread "camera left" failed' in daemon.log and "Traceback" not in daemon.log


def test_after_a_device_error_it_goes_on_with_opencv(kiosk, opencl):
    kiosk.request(opencl="working")
    with kiosk.start("run", "--backend", "auto") as daemon:
        press_both(kiosk)
        kiosk.request(opencl="error")
        kiosk.board_has()
        assert kiosk.endings() == ["cancel"] * 2
        daemon.logs("tracking goes on with the CPU")

        assert "Tracking on CPU" in twintouch("status", status=1).stdout
        kiosk.touch((100, 200))
        kiosk.board_has((100, 200))


@pytest.mark.parametrize("fault", ["abort", "hang"])
def test_a_driver_that_killed_the_daemon_is_not_tried_again(kiosk, opencl, fault):
    kiosk.request(opencl="working")
    with kiosk.start("run", "--backend", "auto") as daemon:
        press_both(kiosk)
        kiosk.request(opencl=fault)
        kiosk.board_has()
        assert daemon.process.wait(30) != 0
        assert kiosk.endings() == ["cancel"] * 2

    kiosk.touch()
    with kiosk.start("run", "--backend", "auto") as daemon:
        daemon.logs("An earlier run hung or crashed while it used OpenCL")
        kiosk.await_frames()
        kiosk.touch(LEFT)
        kiosk.board_has(LEFT)


def test_a_pause_is_no_hang_and_a_crash_elsewhere_is_not_blamed_on_opencl(kiosk, opencl):
    kiosk.request(opencl="working")
    with kiosk.start("run", "--backend", "auto") as daemon:
        kiosk.settle()
        daemon.process.send_signal(signal.SIGSTOP)
        time.sleep(5)  # longer than `faulty.py` allows a hang
        daemon.process.send_signal(signal.SIGCONT)
        press_both(kiosk)
        kiosk.spoil("left", "abort")
        assert daemon.process.wait(30) == -signal.SIGABRT

    kiosk.mend("left")
    with kiosk.start("run", "--backend", "auto") as daemon:
        daemon.logs("Tracking on OpenCL")
        assert "though not in OpenCL" in daemon.log


def test_a_driver_that_hung_its_trial_is_not_tried_again(tmp_path, monkeypatch):
    monkeypatch.setattr(devices, "TRIAL_LIMIT_S", 0.001)
    monkeypatch.setattr(choice, "list_devices", lambda: [devices.Device(0, "Stuck", True)])
    problems = []
    for _ in range(2):
        with contextlib.closing(CrashGuard(tmp_path / "note")) as guard:
            assert guard.choose_backend(Rig(Config())).name == "CPU"
            problems.append(guard.problem)

    assert not problems[0] and "An earlier run hung" in problems[1]


def test_sighup_takes_good_settings_and_keeps_the_old_ones_over_bad(kiosk):
    good = kiosk.config.read_text()
    with kiosk.start() as daemon:
        press_both(kiosk)
        for n, bad in enumerate(
            [good + "boud = 1", good.replace("470", "500"), good.replace("320", "640")], 1
        ):
            kiosk.config.write_text(bad)
            daemon.process.send_signal(signal.SIGHUP)
            daemon.logs("The earlier settings stay in use", n)
        assert kiosk.endings() == []

        kiosk.config.write_text(good + "display_rotation = 180")
        daemon.process.send_signal(signal.SIGHUP)
        daemon.logs("Reloaded")
        kiosk.board_has()
        kiosk.touch()
        kiosk.settle()
        kiosk.touch((100, 200))
        kiosk.board_has((370, 65))
        assert kiosk.endings() == ["cancel"] * 2


def test_a_reload_that_changes_one_camera_does_not_disturb_the_other(kiosk):
    with kiosk.start() as daemon:
        press_both(kiosk)
        kiosk.mend("spare")
        kiosk.spoil("spare", "slow to open")
        kiosk.config.write_text(kiosk.config.read_text().replace('device = "left"', 'device = "spare"'))
        daemon.process.send_signal(signal.SIGHUP)
        kiosk.board_has(RIGHT)
        kiosk.touch((430, 166))
        kiosk.board_has((430, 166))

        kiosk.mend("spare")
        eventually(lambda: ask("status")["cameras"][0]["fps"] > 0 and ask("status")["cameras"][0]["ok"])
        assert kiosk.endings() == ["cancel"]

import json
import logging
import os
import socket

import pytest
from support.commands import eventually, in_background, twintouch
from support.kiosk import LEFT
from support.tables import small_table

from tracker.daemon.control import ask
from tracker.support import logs, places
from tracker.testing import MockBoard


def test_status_and_held_cameras(kiosk):
    assert "No daemon is running" in twintouch("status", status=1).stderr
    kiosk.config.write_text(kiosk.config.read_text().replace("fps = 25", "fps = 25\ngain = 7"))
    kiosk.spoil("left", "padded")
    with kiosk.start() as daemon:
        kiosk.settle()
        status = json.loads(twintouch("status", "--json").stdout)
        refusal = twintouch("snapshot", "--config", kiosk.config, cwd=kiosk.folder, status=2).stderr

        assert "Corrupt JPEG" not in daemon.log
    fast, slow = (camera["fps"] for camera in status["cameras"])
    assert status["fps"] > slow and fast > slow > 0  # the quick camera does not wait for the other
    assert status["last_fault"]["message"] == 'Camera "right" did not take gain = 7: it has no such control.'
    assert f"(process {status['pid']}) holds the cameras" in refusal and "systemctl stop" in refusal


def test_systemd_hears_of_readiness_the_watchdog_and_the_stop(kiosk, own_places):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(path := str(own_places / "notify"))
        systemd.settimeout(30)
        messages = (systemd.recv(1024) for _ in range(300))  # the watchdog's never end
        with kiosk.start(env=os.environ | {"NOTIFY_SOCKET": path, "WATCHDOG_USEC": "600000"}) as daemon:
            assert b"READY=1" in messages
            assert b"STATUS=Healthy." in messages and b"WATCHDOG=1" in messages
            kiosk.spoil("left", "capped")
            assert any(b'Camera "left" sees next to nothing' in each for each in messages)
            daemon.end()
            assert b"STOPPING=1" in messages


def test_swapped_cables_are_named_and_put_right(kiosk):
    kiosk.request(swapped=True)
    news = 'camera "left" is on that of "right"'

    with kiosk.start() as daemon:
        daemon.logs(news)
        kiosk.settle()
        kiosk.touch(LEFT)
        kiosk.board_has(LEFT)
        assert news in twintouch("status").stdout
        assert [each["device"].rpartition("/")[2] for each in ask("status")["cameras"]] == ["right", "left"]
    kiosk.touch()
    for words in (["doctor"], ["snapshot", "--at", 0.3, "--out", kiosk.folder / "s.png"]):
        with kiosk.start(*words) as command:
            command.process.wait(60)
            assert news in command.out + command.log


@pytest.mark.parametrize("words", [[], ["--uncalibrated"]])
def test_recordings_stand_in_for_cameras_and_no_calibration_sends_nothing(words):
    table, folder = small_table(cameras=1, fps=30), places.user_config().parent
    table.tap((200, 100))
    folder.mkdir(parents=True)
    table.save(folder)
    (folder / "config.toml").write_text(
        '[surface]\nwidth_mm=470\nheight_mm=265\n[[camera]]\ndevice="camera-1.avi"'
    )

    with MockBoard() as board:
        outputs = ["--output", f"serial:{board.port}", "--output", "jsonl:-"]
        with in_background("run", "--backend", "opencv", *outputs, *words) as daemon:
            eventually(lambda: daemon.out.count('"up"') >= 2)  # it loops
            assert f"Config: {folder}" in daemon.log
        assert bool(board.events) == bool(words)


def test_other_commands_do_not_wait_for_a_camera(kiosk):
    kiosk.spoil("right", "unplug")
    with kiosk.start("record", kiosk.folder / "new") as record:
        assert record.process.wait(30) == 2
        assert 'Camera "right" is absent' in record.log


def test_a_live_snapshot_and_a_live_benchmark(kiosk):
    with kiosk.start("snapshot", "--at", 0.3, "--out", kiosk.folder / "s.png") as snapshot:
        assert snapshot.process.wait(30) == 0 and (kiosk.folder / "s.png").stat().st_size
    kiosk.touch(LEFT)
    with kiosk.start("bench", "--live", "--frames", 20, "--backend", "opencv", "--json") as bench:
        assert bench.process.wait(30) == 0
        assert json.loads(bench.out)["results"][0]["capture_ms"]["median"] > 0


def test_repeated_log_lines_are_limited(monkeypatch):
    limit, now = logs.RepeatLimit(), 0
    monkeypatch.setattr(logs.time, "monotonic", lambda: now)

    def passed(text):
        record = logging.makeLogRecord({"msg": text})
        return record.msg if limit.filter(record) else None

    assert sum(bool(passed(f"Frame {n} is damaged.")) for n in range(100)) == 5
    assert passed("Something else.")
    now = 61
    assert passed("Frame 7 is damaged.") == "Frame 7 is damaged. (95 more like this were left out.)"

"""A real RTSP server in the place of the left camera."""

import contextlib
import signal
import threading
from pathlib import Path

import cv2
from support.commands import Background, eventually, twintouch
from support.kiosk import LEFT, RIGHT
from support.sending import free_port
from support.tables import small_table

from tracker.daemon.control import ask
from tracker.support.writing import write_atomically


@contextlib.contextmanager
def filming(path):
    table, done = small_table(), threading.Event()

    def expose():
        picture = cv2.cvtColor(table.frames(0)[0], cv2.COLOR_GRAY2BGR)
        write_atomically(path, cv2.imencode(".jpg", picture)[1].tobytes())

    expose()
    (
        thread := threading.Thread(target=lambda: [expose() for _ in iter(lambda: done.wait(0.03), True)])
    ).start()
    try:
        yield table
    finally:
        done.set()
        thread.join()


def test_a_stream_that_stops_and_starts_leaves_no_finger_and_holds_up_no_other(kiosk, tmp_path):
    port, picture = free_port(), tmp_path / "left.jpg"
    config = kiosk.config.read_text().replace(
        'device = "left"', f'device = "rtsp://me:s3cret@127.0.0.1:{port}/left"'
    )
    kiosk.config.write_text(config.replace("exposure_ms = 4\n", "", 1) + "[daemon]\nkeep_last_s = 1\n")

    def server():
        return Background(
            "/usr/bin/python3", Path(__file__).with_name("rtsp_server.py"), port, picture, "me", "s3cret"
        )

    with filming(picture) as table, kiosk.start() as daemon:
        for fault in (signal.SIGKILL, signal.SIGSTOP):
            with server() as running:
                if not table.strokes:
                    kiosk.settle()
                    table.press(LEFT, t=0)
                    kiosk.touch(RIGHT)
                kiosk.board_has(LEFT, RIGHT)
                running.process.send_signal(fault)
                kiosk.board_has(RIGHT)
                eventually(lambda: "cannot be reached" in " ".join(ask("status")["problems"]))
        with server():
            kiosk.board_has(LEFT, RIGHT)
            assert kiosk.endings() == ["cancel"] * 2  # the right one would have been, after 200 ms of waiting
            recording = Path(twintouch("record", "--last").stdout.strip())
            shown = (
                daemon.log + twintouch("status", "--json").stdout + (recording / "config.toml").read_text()
            )

    assert shown.count("://127.0.0.1:") >= 3 and "s3cret" not in shown

"""The Windows wheel, as `scripts/windows-test` has installed it. These start it from Linux."""

import contextlib
import json
import os
import signal
import subprocess
import threading
import urllib.request

import numpy as np
import pytest
from pythontuio import TuioListener
from support.commands import Background, eventually, json_lines, twintouch
from support.sending import free_port
from support.tables import small_table
from support.tuio_client import tuio_client

# Windows' Python cannot start under Wine with its output going straight to a file.
PIPED = "bash", "-c", 'exec "$@" > >(cat) 2> >(cat >&2)', "-"
WINE = *PIPED, "wine", os.environ.get("WINDOWS_PYTHON", "")
CLOSING = """
import os, threading, time, win32con
from tracker.cli import main
from tracker.support.system import process

def close():
    while not os.path.exists("close"):
        time.sleep(0.1)
    process._as_the_console_closes(win32con.CTRL_CLOSE_EVENT)

threading.Thread(target=close, daemon=True).start()
main()
"""


def on_windows(*words, folder, status=0):
    command = [*WINE, "-m", "tracker", *map(str, words)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300, input="")
    assert done.returncode == status, done.stderr
    return done


def test_the_demo_finds_all_its_touches(tmp_path):
    log = on_windows("demo", "--markers", folder=tmp_path).stderr

    assert "18 of 18 simulated" in log and "2 put down" in log and "18 downs, 18 ups, 0 cancels" in log


def test_a_real_clip_gives_the_touches_that_it_gives_on_linux(tmp_path, shared):
    words = "replay", shared / "footage/rear-di.m4v", "--surface", "480x360", "--backend", "opencv"

    def touches(done):
        return [each for line in json_lines(done.stdout) for each in line["touches"]]

    theirs, ours = touches(on_windows(*words, folder=tmp_path)), touches(twintouch(*words))

    assert [(each["id"], each["state"]) for each in theirs] == [(each["id"], each["state"]) for each in ours]
    places = np.array([[(each["x"], each["y"]) for each in some] for some in (theirs, ours)])
    assert len(ours) > 500 and abs(places[0] - places[1]).max() < 5e-4


@pytest.mark.parametrize("way", ["stop", "Ctrl-C", "a console that closes"])
def test_the_daemon_serves_answers_sends_and_cancels(tmp_path, way):
    table, downs, lifts, port = small_table(fps=30), [], [], free_port()
    table.press((100, 130), 6).hold(40)  # once a first start has learnt the background
    table.seconds = 40
    config, _ = table.save_settings(tmp_path)
    cameras = (f"[[camera]]\ndevice = '{each.name}'\nfps = 30\n" for each in table.save(tmp_path))
    config.write_text(config.read_text() + "".join(cameras))

    class Listener(TuioListener):
        def add_tuio_cursor(self, cursor):
            downs.append(cursor.position)

        def remove_tuio_cursor(self, cursor):
            lifts.append(cursor.position)

    def listen():
        with contextlib.suppress(OSError):  # its socket is closed at the end
            while True:
                receive()

    with tuio_client(Listener()) as (target, receive):
        files = "--config", "config.toml", "--calibration", "calibration.json"
        outputs = "--output", target, "--output", "jsonl:t.jsonl"
        words = "run", *files, *outputs, "--web", port
        program = ("-c", CLOSING) if "console" in way else ("-m", "tracker")
        with Background(*WINE, *program, *words, cwd=tmp_path) as daemon:
            eventually(lambda: "The page is at" in daemon.log, 60)  # Wine is slow to start programs
            threading.Thread(target=listen, daemon=True).start()
            eventually(lambda: downs)
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                f"http://127.0.0.1:{port}/"
            ) as page:
                assert b"<title>twintouch" in page.read()
            assert json.loads(on_windows("status", "--json", folder=tmp_path).stdout)["touches"] == 1
            if way == "stop":
                assert (
                    "Another twintouch daemon" in on_windows("run", *files, folder=tmp_path, status=2).stderr
                )
                on_windows("reload", folder=tmp_path)
                on_windows("stop", folder=tmp_path)
            elif way == "Ctrl-C":
                daemon.process.send_signal(signal.SIGINT)
            else:
                (tmp_path / "close").touch()
            assert daemon.process.wait(20) == 0
        eventually(lambda: len(lifts) == len(downs))  # a busy machine may stall it, and so begin a second

    assert not any(0 <= y <= 1 for _, y in lifts)  # withdrawn from the display, so that it is no click
    assert json_lines((tmp_path / "t.jsonl").read_text())[-1]["touches"][0]["cancelled"]


@pytest.mark.parametrize(
    "words", [("send-test", "--output", "usb"), ("send-test", "--output", "uinput"), ("gadget",)]
)
def test_what_only_linux_has_says_so_in_one_line(tmp_path, words):
    assert (
        "needs Linux. On Windows, use"
        in on_windows(*words, folder=tmp_path, status=2).stderr.splitlines()[-1]
    )

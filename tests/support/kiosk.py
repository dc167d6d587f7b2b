"""A whole installation: two webcams, a cable to a board, and hands. See `faulty.py`."""

import json
import os
import sys
from pathlib import Path

from support.commands import Background, eventually
from support.tables import calibration_of, small_table
from tracker.daemon.control import ask
from tracker.support.writing import write_atomically
from tracker.testing import MockBoard

LEFT, RIGHT = (40, 100), (430, 160)  # each is seen by one camera only

CONFIG = """
[surface]
width_mm = 470
height_mm = 265

[detection]
backend = "opencv"

[[camera]]
name = "left"
device = "left"
size = [320, 240]
fps = 60
exposure_ms = 4

[[camera]]
name = "right"
device = "right"
size = [320, 240]
fps = 25
exposure_ms = 4

[output]
targets = ["serial:{port}"]
"""


class Kiosk:
    def __init__(self, folder):
        self.folder, self._requests, self.board = folder, {}, None
        self.config, self.calibration, self.port = (folder / name for name in ("c.toml", "c.json", "tty"))
        self.config.write_text(CONFIG.format(port=self.port))
        self.calibration.write_bytes(calibration_of(small_table()).to_json())
        self.touch()
        for camera in ("left", "right"):
            self.mend(camera)
        self.connect_board()

    def start(self, command="run", *words, **options):
        files = ["--config", self.config, "--out" if command == "calibrate" else "--calibration"]
        program = [sys.executable, "-m", "support.faulty", self.folder, command]
        return Background(
            *program, *files, self.calibration, *words, cwd=Path(__file__).parents[1], **options
        )

    def request(self, **requests):
        self._requests |= requests
        write_atomically(self.folder / "requests.json", json.dumps(self._requests).encode())

    def touch(self, *fingers):
        self.request(fingers=fingers)

    def spoil(self, camera, fault):
        if fault == "unplug":
            (self.folder / camera).unlink()
        self.request(**{camera: fault})

    def mend(self, camera):
        self.request(**{camera: None})
        if not (self.folder / camera).exists():
            (self.folder / camera).symlink_to(os.devnull)

    def connect_board(self):
        self.board = MockBoard()
        self.port.symlink_to(self.board.port)

    def pull_cable(self):
        self.port.unlink()
        self.board.close()

    def settle(self):
        """Wait until both cameras have learnt the empty surface, and the line is open."""
        self.await_frames()
        eventually(
            lambda: (
                not (now := ask("status"))["degraded"] and all(each["bytes"] > 100 for each in now["outputs"])
            ),
            otherwise=lambda: ask("status")["problems"],
        )

    def await_frames(self):
        """Wait until frames of both cameras were tracked. A finger in the first would be the background."""
        eventually(lambda: (now := ask("status")) and all(each["watched"] for each in now["cameras"]))

    def board_has(self, *fingers):
        def places():
            return sorted((each.x * 470, each.y * 265) for each in self.board.contacts)

        def match(found):
            return len(found) == len(fingers) and all(
                abs(complex(*a) - complex(*b)) < 1.5 for a, b in zip(found, sorted(fingers), strict=True)
            )

        eventually(lambda: match(places()), otherwise=lambda: f"it has {places()}, after {self.endings()}")

    def endings(self):
        return [event.kind for event in self.board.events if event.kind in ("up", "cancel")]

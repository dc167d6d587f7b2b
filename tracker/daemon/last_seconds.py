"""The daemon's last seconds, kept in bounded memory, to catch the ghost that just happened."""

import contextlib
from collections import deque
from pathlib import Path

from tracker import config
from tracker.capture.recording import Recorder
from tracker.errors import RunError
from tracker.settings import Settings
from tracker.types import Shot


class LastSeconds:
    def __init__(self, limits: config.Daemon) -> None:
        self._limits = limits
        self._shots: deque[Shot] = deque()
        self._bytes = 0

    def add(self, shot: Shot) -> None:
        if not self._limits.keep_last_s:
            return
        self._shots.append(shot)
        self._bytes += _size(shot)
        oldest = max(shot.times) - self._limits.keep_last_s
        while self._shots and (
            self._bytes > self._limits.keep_at_most_mb * 1e6 or max(self._shots[0].times) < oldest
        ):
            self._bytes -= _size(self._shots.popleft())

    def save(self, folder: Path, settings: Settings) -> None:
        """Any thread may call this."""
        if not (shots := self._shots.copy()):
            raise RunError("The daemon keeps no frames. Set daemon.keep_last_s in its config, and reload it.")
        recorder = Recorder(folder, len(shots[0].frames), settings.config_text, settings.calibration)
        with contextlib.closing(recorder):
            while shots:
                recorder.add(shots.popleft())


def _size(shot: Shot) -> int:
    return sum(frame.nbytes for frame in shot.frames if frame is not None)

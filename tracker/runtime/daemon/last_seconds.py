"""The daemon's last seconds, kept in bounded memory, to catch the ghost that just happened."""

import contextlib
from collections import deque
from pathlib import Path

from tracker import config
from tracker.errors import RunError
from tracker.runtime.settings import Settings
from tracker.types import FrameSet


class LastSeconds:
    """The newest frame sets, within a time and a size."""

    def __init__(self, limits: config.Daemon) -> None:
        self._limits = limits
        self._frame_sets: deque[FrameSet] = deque()
        self._bytes = 0

    def add(self, frame_set: FrameSet) -> None:
        if not self._limits.keep_last_s:
            return
        self._frame_sets.append(frame_set)
        self._bytes += _size(frame_set)
        oldest = max(frame_set.times) - self._limits.keep_last_s
        while self._frame_sets and (
            self._bytes > self._limits.keep_at_most_mb * 1e6 or max(self._frame_sets[0].times) < oldest
        ):
            self._bytes -= _size(self._frame_sets.popleft())

    def save(self, folder: Path, settings: Settings) -> None:
        """Any thread may call this."""
        if not (frame_sets := self._frame_sets.copy()):
            raise RunError("The daemon keeps no frames. Set daemon.keep_last_s in its config, and reload it.")
        with contextlib.closing(settings.recorder(folder, len(frame_sets[0].frames))) as recorder:
            while frame_sets:
                recorder.add(frame_sets.popleft())


def _size(frame_set: FrameSet) -> int:
    return sum(
        len(frame) if isinstance(frame, bytes) else frame.nbytes
        for frame in frame_set.frames
        if frame is not None
    )

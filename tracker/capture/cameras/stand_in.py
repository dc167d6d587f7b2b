"""A recording in the place of a camera: paced, and looping."""

import time
from collections.abc import Iterator
from pathlib import Path

from tracker.capture.cameras.grabber import Capture, Grabber
from tracker.capture.clips import open_clip
from tracker.capture.replay import Pace
from tracker.config import Camera
from tracker.errors import CameraError, InputError
from tracker.types import Frame


class StandIn(Grabber):
    """A grabber that plays a clip."""

    def __init__(self, settings: Camera) -> None:
        super().__init__(settings)
        try:
            self._clip = open_clip(Path(settings.device or ""), settings)
        except InputError as error:
            raise CameraError(f"cannot be played. {error}") from error
        self.fps, self._frames, self._pace = self._clip.fps, self._loop(), Pace()

    def read(self) -> Capture:
        """Like a camera, it is unplugged when its path goes away."""
        try:
            t, frame = next(self._frames)
        except InputError as error:
            raise CameraError(f"cannot be played. {error}") from error
        self._pace.wait(t)
        if not self._clip.path.exists():
            raise CameraError(f"is absent: {self._clip.path} has gone.")
        return Capture(frame, time.monotonic())

    def close(self) -> None:
        self._frames = iter(())

    def _loop(self) -> Iterator[tuple[float, Frame | None]]:
        start = t = 0.0
        while True:
            for t, frame in self._clip.frames():
                yield start + t, frame
            start += t + 1 / self._clip.fps
            if not self._clip.path.exists():
                yield start, None

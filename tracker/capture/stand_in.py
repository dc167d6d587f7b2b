"""A recording in the place of a camera: paced, and looping."""

import itertools
import time
from collections.abc import Iterator
from pathlib import Path

from tracker.capture.clips import open_clip
from tracker.capture.replay import Pace
from tracker.config import Camera
from tracker.errors import CameraError, InputError
from tracker.types import Frame


class StandIn:
    """A grabber that plays a clip."""

    def __init__(self, settings: Camera) -> None:
        self.format, self.ignored = "", list[str]()
        try:
            self._clip = open_clip(Path(settings.device or ""), settings)
        except InputError as error:
            raise CameraError(f"cannot be played. {error}") from error
        self._frames, self._pace, self._numbers = self._loop(), Pace(), itertools.count()

    def read(self) -> tuple[Frame | None, float]:
        """Like a camera, it is unplugged when its path goes away."""
        try:
            frame = next(self._frames)
        except InputError as error:
            raise CameraError(f"cannot be played. {error}") from error
        self._pace.wait(next(self._numbers) / self._clip.fps)
        if not self._clip.path.exists():
            raise CameraError(f"is absent: {self._clip.path} has gone.")
        return frame, time.monotonic()

    def close(self) -> None:
        self._frames = iter(())

    def _loop(self) -> Iterator[Frame | None]:
        while True:
            yield from self._clip.frames()
            if not self._clip.path.exists():
                yield None

"""What every kind of live camera does."""

import time
from abc import ABC, abstractmethod
from typing import NamedTuple

from tracker.config import Camera
from tracker.types import Frame

OLDEST_S = 1  # an older timestamp is from another clock
RATE_TOLERANCE = 0.1  # of the rate: 29.97 is 30, and 25 is not


class Capture(NamedTuple):
    """One frame, or the reason why it is unusable."""

    frame: Frame | None
    t: float  # by time.monotonic
    lost: int | None = None  # frames since the one before, if the camera counts them
    flaw: str = "sends only damaged frames. Check its cable, or move it to another USB bus."


class Grabber(ABC):
    """An open camera. Its methods raise CameraError, and run on its feed's thread."""

    format = ""
    fps: float | None = None  # what it was set to. In the dark it may deliver fewer
    measured_fps: float | None = None  # in its first second, where `fps` is only the driver's word
    silence = "opened but sends no frames."
    longest_still_s = 1.0  # for which its frames may be identical

    def __init__(self, settings: Camera) -> None:
        self.settings = settings
        self.ignored: dict[str, str] = {}  # by key, what to say of each setting that did not take
        self.ranges: dict[str, tuple[float, float]] = {}  # by key, of the controls that it has

    @abstractmethod
    def read(self) -> Capture: ...

    @abstractmethod
    def close(self) -> None: ...

    def adjust(self, settings: Camera) -> None:
        """Take other values of the controls, while it streams."""
        self.settings = settings

    @property
    def other_fps(self) -> float | None:
        """The rate that it was seen to have, if that is not what it says."""
        said, seen = self.fps or self.settings.fps, self.measured_fps
        return seen if seen and abs(seen - said) > RATE_TOLERANCE * said else None

    def _compare(self, key: str, wanted: object, got: object) -> None:
        if got == wanted:
            self.ignored.pop(key, None)
        else:
            self.ignored[key] = f"did not take {key} = {wanted}: it has {got}."


def believable(stamp_s: float) -> float:
    """A driver's clock is usually ours, but some count from elsewhere."""
    now = time.monotonic()
    return stamp_s if 0 <= now - stamp_s < OLDEST_S else now

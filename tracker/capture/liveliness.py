"""Two faults of a camera that goes on sending frames: it is frozen, or slow."""

import numpy as np

from tracker.capture.jpeg import picture_of
from tracker.types import Frame

SPARSE = np.s_[::16, ::16]  # noise tells two frames apart within a few pixels
FLAT_GREY = 3  # from darkest to brightest: a clipped picture, with a JPEG's rounding
SLOW_FPS = 18  # below this, a quick tap can fall between two frames
SLOW_SHARE = 0.5  # of the rate that the config asks for, if that is less
PERIOD_S = 2  # over which frames are counted: one short stall does not make it slow


class Repeats:
    """A sensor's noise makes each frame different, unless it is all black or all white."""

    def __init__(self) -> None:
        self._last: Frame | None = None
        self._since = 0.0
        self._flat: bool | None = None

    def frozen_s(self, frame: Frame, t: float) -> float:
        """Return for how long the camera has sent this same picture."""
        if not _same(frame, self._last):
            self._last, self._since, self._flat = frame, t, None
        elif self._flat is None:
            picture = picture_of(frame, 8)
            self._flat = picture is None or np.ptp(picture) < FLAT_GREY
        return 0 if self._flat else t - self._since


def _same(one: Frame, other: Frame | None) -> bool:
    if isinstance(one, np.ndarray) and isinstance(other, np.ndarray):
        return np.array_equal(one[SPARSE], other[SPARSE]) and np.array_equal(one, other)
    return isinstance(one, bytes) and isinstance(other, bytes) and one == other


class Slowness:
    """`slow_fps` is the rate of a camera that has been slow for two periods in a row."""

    def __init__(self) -> None:
        self._since, self._frames, self._was_slow = 0.0, 0, False
        self.slow_fps: float | None = None

    def tick(self, t: float, wanted_fps: float) -> None:
        self._frames += 1
        if (span_s := t - self._since) >= PERIOD_S:
            fps = self._frames / span_s
            slow = bool(self._since) and is_slow(fps, wanted_fps)
            self.slow_fps = fps if slow and self._was_slow else None
            self._since, self._frames, self._was_slow = t, 0, slow


def is_slow(fps: float, wanted_fps: float) -> bool:
    return fps < min(SLOW_FPS, SLOW_SHARE * wanted_fps)


def slow_text(name: str, fps: float) -> str:
    return (
        f'Camera "{name}" is slow, at {fps:.1f} fps, so quick taps are lost. '
        "Set a short exposure_ms, and give it more light or gain."
    )

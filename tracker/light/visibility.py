"""Whether a camera has enough light to see a finger by, and not too much."""

from typing import Literal

import cv2
import numpy as np

from tracker.types import WHITE_GREY, Array

WASHED_OUT = 0.25  # of the picture, beyond what was white in calibration
FADED = 0.2  # of the contrast that it had then
CAPPED_GREY = 2  # what a lens cap leaves, with the noise averaged out

Blindness = Literal["dark", "dazzled"]


class Visibility:
    """Compares small pictures with the calibration's, if there is one."""

    def __init__(self, empty: Array | None) -> None:
        self._contrast, self._white = (CAPPED_GREY / FADED, 0.0) if empty is None else _measured(empty)
        self._last = self._contrast, self._white
        self._calibrated = self._contrast
        self._suspected: Blindness | None = None
        self.fault: Blindness | None = None

    @property
    def unsettled(self) -> bool:
        return self._suspected != self.fault

    @property
    def is_dim(self) -> bool:
        """Whether the scene has faded, even if fingers still show."""
        return self._last[0] <= FADED * self._calibrated

    def measure(self, small: Array, lasting: bool = False) -> None:
        """It takes two pictures in a row, since a flash is no fault."""
        contrast, white = self._last = _measured(small)
        seen: Blindness | None = None
        if white > self._white + WASHED_OUT:
            seen = "dazzled"
        elif contrast <= max(FADED * self._contrast, CAPPED_GREY) < self._contrast / 2:
            seen = "dark"
        self.fault, self._suspected = seen if lasting or seen == self._suspected else None, seen

    def saw_a_tap(self) -> None:
        """So it is not blind: an FTIR table is that dark at night."""
        if self.fault == "dark":
            self._contrast, self.fault, self._suspected = self._last[0], None, None


def _measured(small: Array) -> tuple[float, float]:
    """Return the span of its grey levels, without the outer hundredths, and the share that is white."""
    below = cv2.calcHist([small], [0], None, [256], [0, 256]).cumsum() / small.size
    darkest, brightest = np.searchsorted(below, (0.01, 0.99))
    return float(brightest - darkest), float(1 - below[WHITE_GREY - 1])

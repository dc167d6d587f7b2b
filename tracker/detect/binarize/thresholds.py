"""Thresholds for each pixel, from the noise that is measured. What passes them is worth scoring."""

import cv2
import numpy as np

from tracker.config import KEEP_SHARE
from tracker.detect.binarize.layout import GREY, NEVER, Layout
from tracker.detect.binarize.memory import Findings
from tracker.support.statistics import median
from tracker.types import Array

# A peak is a candidate above the higher of these two.
NOISES = 5  # times the median response of an empty surface: noise alone then gives one peak in 100 000 px
FLOOR_GREY = 1.6  # compressed video can look noise-free, and still jump by a grey level

PERIOD_S = 0.25  # between measurements of noise, which changes with gain and so slowly
SURGE = 1.7  # noise that grows by this factor is measured again at once
SWAMPED = 4  # and by this factor, it hides fingers
# On a small pad, a hand and its shadow cover most probes, and would pass for noise that hides its fingers.
MOST_UNREST, LEAST_EMPTY = 4, 0.2  # times the noise beside them; and the share of probes that can tell that
MOST_LOCAL = 4  # times the noise of the whole picture


class Thresholds:
    """`plane` is what the binarizer applies."""

    def __init__(self, layout: Layout, searched: Array, fixed_grey: float | None):
        self._layout, self._least = layout, np.where(searched, 0, NEVER).astype(np.int16)
        self._most = min(round(KEEP_SHARE * fixed_grey * GREY), NEVER - 1) if fixed_grey else NEVER - 1
        self.local = np.ones(layout.probe_shape, np.float32)
        self._measured_at = self._calm_size = 0.0
        self.noise = self._unrest = self._bare = FLOOR_GREY * GREY / NOISES  # all over, and beside the hands
        self.plane, self._drawn = np.full(layout.plane_shape, NEVER, np.int16), b""

    @property
    def clear_change(self) -> int:
        """A difference from the background that noise does not explain."""
        return round(2 * NOISES * self.noise)

    @property
    def due(self) -> float:
        """No later than `update` has something to do, however the times round."""
        return self._measured_at + 0.99 * PERIOD_S

    def resume(self, noise: float, local: Array) -> None:
        self.noise = self._unrest = self._bare = noise
        self.local = cv2.resize(local, self.local.shape[::-1])
        self._draw()

    def surges(self, findings: Findings) -> bool:
        size, loud = findings.response, int(SURGE * self._unrest)
        if (
            size <= loud or size <= self._calm_size + self._unrest / 4
        ):  # fingers raise the mean too, and keep it so
            if size < self._calm_size:
                self._calm_size = size
            return False
        responses = findings.probes[0]
        surges = 2 * np.count_nonzero(abs(responses) > loud) >= responses.size
        self._calm_size = 0 if surges else size
        return bool(surges)

    def are_swamped(self, findings: Findings) -> bool:
        """Whether a surge is so great that it hides fingers."""
        return median(np.abs(findings.probes[0])) > SWAMPED * self._unrest

    def update(self, probes: Array, t: float, young: int | None, surge: bool) -> bool:
        """Follow the noise in this frame's probes. Return whether the plane changed.

        `young` is the number of frames in a background that is still settling.
        """
        afresh = young is not None
        if not (afresh or surge or t - self._measured_at >= PERIOD_S):
            return False
        self._measured_at, sizes = t, np.abs(probes[0])
        hands = np.abs(probes[1] - median(probes[1])) > 4 * NOISES * self._bare
        empty, rate = cv2.dilate(hands.view(np.uint8), None) == 0, 1 if afresh or surge else 0.5
        self._unrest += rate * (_noise_of(sizes) - self._unrest)
        if afresh or np.count_nonzero(empty) > LEAST_EMPTY * empty.size:
            self._bare += rate * (_noise_of(sizes if afresh else sizes[empty]) - self._bare)
        self.noise = min(self._unrest, MOST_UNREST * self._bare)
        if young or not (afresh or surge):
            ratio = np.minimum(sizes / self.noise, 3 * MOST_LOCAL)
            self.local += empty * (ratio - self.local) / min(young or 4, 4)
        return self._draw()

    def _draw(self) -> bool:
        layout = self._layout
        # A mean size runs about a fifth above the median.
        local = np.minimum(np.maximum(cv2.medianBlur(self.local, 5) / 1.2, 1), MOST_LOCAL)
        coarse = np.minimum(local * (NOISES * self.noise), self._most).astype(np.int16)
        if coarse.tobytes() == self._drawn:
            return False
        self._drawn = coarse.tobytes()
        cv2.max(cv2.resize(coarse, (layout.width, layout.height)), self._least, self.plane[layout.picture])
        return True


def _noise_of(sizes: Array) -> float:
    return max(median(sizes), FLOOR_GREY * GREY / NOISES)

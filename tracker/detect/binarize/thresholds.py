"""Thresholds for each pixel, from the noise that is measured and the fingers seen in calibration."""

import cv2
import numpy as np

from tracker.detect.binarize.layout import GREY, NEVER, Layout
from tracker.types import Array

# A touch starts above the highest of these three.
NOISES = 9  # times the median size of the response on an empty surface
FLOOR_GREY = 3.0  # compressed video can look noise-free, and still jump by a grey level or two
FINGER_SHARE = 0.3  # of the response to the finger that calibrated

KEEP_SHARE = 0.6  # a touch lasts while it stays above this share of its start
PERIOD_S = 0.25
SURGE = 1.7  # noise that grows by this factor is measured again at once
JUMP_GREY = 4
MOST_LOCAL = 4  # times the noise of the whole picture


class Thresholds:
    """`plane` is what the binarizer applies: the level that keeps a touch."""

    def __init__(self, layout: Layout, watched: Array, finger_grey: Array | None, fixed_grey: float | None):
        self._layout, self._fixed = layout, fixed_grey
        least = np.full((layout.height, layout.width), fixed_grey or FLOOR_GREY)
        if finger_grey is not None and not fixed_grey:
            least = np.maximum(least, FINGER_SHARE * finger_grey)
        least[[0, -1]] *= 1.5  # padding repeats the outermost pixels, so the blur calms them less
        least[:, [0, -1]] *= 1.5
        self._least = np.where(watched, np.minimum(least * KEEP_SHARE * GREY, NEVER), NEVER).astype(np.int16)
        self._local = np.ones(layout.probe_shape, np.float32)
        self._measured_at = 0.0
        self.noise = FLOOR_GREY * GREY / NOISES
        self.plane = np.full(layout.plane_shape, NEVER, np.int16)

    @property
    def clear_change(self) -> int:
        """A difference from the background that noise does not explain."""
        return round(NOISES * self.noise)

    def update(self, probes: Array, t: float, young: int | None) -> bool:
        """Follow the noise in this frame's probes. Return whether the plane changed.

        `young` is the number of frames in a background that is still settling.
        """
        afresh = young is not None
        loud = SURGE * self.noise
        surge = _mean_size(probes[0]) > loud and median(np.abs(probes[0])) > loud
        if not (afresh or surge or t - self._measured_at >= PERIOD_S):
            return False
        self._measured_at, sizes = t, np.abs(probes[0])
        noise = max(median(sizes), FLOOR_GREY * GREY / NOISES)
        if afresh or surge:
            self.noise = noise
        else:
            self.noise += (noise - self.noise) / 2
        if young or not (afresh or surge):
            self._follow_local(sizes, probes[1], 1 / min(young or 4, 4))
        self._draw()
        return True

    def _follow_local(self, sizes: Array, differences: Array, rate: float) -> None:
        hands = np.abs(differences - median(differences)) > 2 * self.clear_change
        empty = cv2.dilate(hands.view(np.uint8), None) == 0
        ratio = np.minimum(sizes / self.noise, 3 * MOST_LOCAL)
        self._local += empty * (ratio - self._local) * rate

    def _draw(self) -> None:
        layout = self._layout
        picture = self.plane[layout.picture]
        if self._fixed:
            picture[:] = self._least
            return
        # A mean size runs about a fifth above the median.
        local = np.clip(cv2.medianBlur(self._local, 5) / 1.2, 1, MOST_LOCAL)
        coarse = np.minimum(local * (KEEP_SHARE * NOISES * self.noise), NEVER - 1).astype(np.int16)
        np.maximum(cv2.resize(coarse, (layout.width, layout.height)), self._least, out=picture)


def light_jumped(probes: Array, dark: bool) -> bool:
    """Whether most of the picture has left the background: a lamp, a flash, a covered lens."""
    if _mean_size(probes[1]) < 2 / 3 * JUMP_GREY * GREY:  # the usual case, and much quicker to tell
        return False
    _, differences, background = probes
    light = 255 * GREY - background if dark else background
    changed = np.abs(differences) > np.maximum(light >> 3, JUMP_GREY * GREY)  # an eighth is more than flicker
    return bool(3 * np.count_nonzero(changed) > 2 * changed.size)


def _mean_size(values: Array) -> float:
    return float(cv2.norm(values, cv2.NORM_L1) / values.size)


def median(values: Array) -> float:
    return float(np.partition(values.ravel(), values.size // 2)[values.size // 2])

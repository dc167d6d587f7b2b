"""Whether one camera has moved, and whether that is sure enough to correct.

Each survey is against the calibration's own empty view, and not an earlier correction, so none can drift.
"""

import math
from collections import deque

import numpy as np

from tracker.geometry.correction import NO_CORRECTION, Probes
from tracker.types import Array
from tracker.watch.landmarks import Landmarks
from tracker.watch.survey import CERTAIN, Survey, survey

FEWEST = 2  # solid landmarks: with fewer, a scene is not watched
SURE_COUNT, SURE_SPREAD = 6, 0.3  # to correct: one thing that is pushed along the table has less
SURE_SHARE = 0.45  # of those in view, to correct. Hands and things hide some
LIKELY_SHARE = 0.2  # and to report. By chance, under a tenth agree
DISSENT = 0.1  # of those that agree. If more have not moved, it may be the display's picture that has
SURVEYS = 3  # in a row must agree: a shaken table and a scrolling picture never do
MOST_SURVEYS = 12  # in quick succession, so that such a table is not surveyed all day
LOST_S = 4

# In millimetres, for pixels of up to PITCH_MM, and in proportion for larger ones.
PITCH_MM = 2
SMALLEST_MM = 1.2  # a smaller movement is left alone: people hit a target no better
HARMFUL_MM = 2  # from here on it is reported, if it cannot be corrected
MOST_DOUBT_MM = 1.3


class Alignment:
    """`off_mm` is how far the camera seems to be off, uncorrected: 0 if it is not, infinite if it is lost."""

    def __init__(self, landmarks: Landmarks, probes: Probes, correcting: bool) -> None:
        self.landmarks, self.probes, self._correcting = landmarks, probes, correcting
        self._scale = max(probes.pitch_mm / PITCH_MM, 1)
        self._recent: deque[Survey] = deque(maxlen=SURVEYS)
        self._lost_at, self._scattered = math.inf, 0  # surveys in a row that came to no verdict
        self._place: Array | None = None  # where it was last seen
        self.off_mm = 0.0
        self.unsettled = False  # whether to look again soon
        self.in_place = False  # whether the last picture vouched for it

    def judge(self, small: Array, span_px: Array, in_use: Array, t: float) -> Array | None:
        """Return a new correction, if one is due."""
        now = survey(self.landmarks, self.probes, small, span_px, in_use)
        off_mm, self.in_place = self.probes.apart_mm(now.correction, in_use), False
        if not _is_likely(now):
            self._recent.clear()
            self._lost_at = min(self._lost_at, t)
            self.unsettled = t - self._lost_at < LOST_S
            self.off_mm = self.off_mm if self.unsettled else math.inf
            return None
        self._lost_at, self._place = math.inf, now.correction
        if off_mm < SMALLEST_MM * self._scale or now.certainty < CERTAIN or now.unmoved > now.agreeing:
            self._recent.clear()
            self.off_mm, self.unsettled, self._scattered = 0, False, 0
            self.in_place = now.doubt_mm < MOST_DOUBT_MM * self._scale
            return None
        self._recent.append(now)
        middle = np.mean([each.correction for each in self._recent], axis=0)
        scatter_mm = max(self.probes.apart_mm(each.correction, middle) for each in self._recent)
        if len(self._recent) < SURVEYS or scatter_mm > off_mm / 2:
            self._scattered += 1
            self.unsettled = len(self._recent) < SURVEYS or self._scattered < MOST_SURVEYS
            return None
        self._scattered, self.unsettled = 0, False
        steady = scatter_mm < MOST_DOUBT_MM * self._scale
        if self._correcting and steady and all(map(self._is_sure, self._recent)):
            self._recent.clear()
            self.off_mm, self.in_place = 0, True
            back = self.probes.apart_mm(middle, NO_CORRECTION) < SMALLEST_MM * self._scale / 2
            return NO_CORRECTION if back else middle
        self.off_mm = off_mm * (off_mm + now.doubt_mm > HARMFUL_MM * self._scale)
        return None

    def jump_mm(self, small: Array, span_px: Array, in_use: Array) -> float:
        """Return how far it has clearly moved since it was last seen."""
        before = in_use if self._place is None else self._place
        now = survey(self.landmarks, self.probes, small, span_px, before)
        if not _is_likely(now) or now.certainty < CERTAIN or now.unmoved > now.agreeing:
            return 0
        self._place = now.correction
        return self.probes.apart_mm(now.correction, before) - now.doubt_mm

    def _is_sure(self, one: Survey) -> bool:
        return (
            one.agreeing >= max(SURE_SHARE * one.in_view, SURE_COUNT)
            and one.spread > SURE_SPREAD
            and one.unmoved <= DISSENT * one.agreeing
            and one.doubt_mm < MOST_DOUBT_MM * self._scale
        )


def _is_likely(one: Survey) -> bool:
    return one.agreeing >= LIKELY_SHARE * max(one.in_view, FEWEST)

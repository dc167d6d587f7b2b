"""Whether one camera has moved, and whether that is sure enough to correct.

Each survey is against the calibration's own empty view, and not an earlier correction, so none can drift.
The limits were chosen on the simulated knocks of `training/knocks.py`.
"""

import math
from collections import deque

import numpy as np

from tracker.condition.landmarks import Landmarks
from tracker.condition.survey import CERTAIN, ENOUGH, Survey, survey
from tracker.geometry.correction import NO_CORRECTION, SamplePoints
from tracker.support.steps import at_once
from tracker.types import Array

SURE_COUNT, SURE_SPREAD = 6, 0.3  # to correct: one thing that is pushed along the table has less
SURE_SHARE = 0.4  # of those in view, to correct or to be watched. Hands and things hide some
LIKELY_SHARE = 0.2  # and to count at all. By chance, under a tenth agree
DISSENT = 0.1  # of those that agree. If more have not moved, it may be the display's picture that has
SURVEYS = 3  # in a row must agree: a shaken table and a scrolling picture never do
UNMATCHED = 2  # in a row must match nothing, since an arm may pass
LOST_S = 2  # of surveys that come to no verdict. With the wait for the first, that is under five seconds

# In millimetres, for views of up to WIDE_MM, and in proportion for wider ones.
WIDE_MM = 1280
SMALLEST_MM = 1.2  # a smaller movement is left alone: people hit a target no better
HARMFUL_MM = 2  # from here on it is reported, if it cannot be corrected
DOUBTS = 3  # a survey is off by more than this many times its doubt about once in fifty


class Alignment:
    """`off_mm` is how far the camera seems to be off, uncorrected: 0 if it is not, infinite if it is lost."""

    def __init__(self, landmarks: Landmarks, points: SamplePoints, correcting: bool) -> None:
        self.landmarks, self.points, self.correcting = landmarks, points, correcting
        self._scale = max(points.pitch_mm * landmarks.span_px.max() / WIDE_MM, 1)
        self._recent: deque[Survey] = deque(maxlen=SURVEYS)
        self._unsure_since = math.inf
        self._place: Array | None = None  # where it was last seen
        self._rough_mm = 0.0  # how far the correction in use may be off, if that is harmful
        self.off_mm = 0.0
        self.watched = False  # whether it was ever placed by surveys that would have shown a knock
        self.unsettled = False  # whether to look again soon
        self.in_place = False  # whether the last picture vouched for it
        self.seems_off_mm = 0.0  # at least, by the last surveys alone. Infinite if they matched nothing
        self._unmatched = 0  # surveys in a row

    @property
    def unmarked(self) -> bool:
        """Whether it cannot be placed for want of marks. If bold ones have gone, it is lost instead."""
        gone = not self.landmarks.bare and all(each.share < SURE_SHARE for each in self._recent)
        return self.off_mm == math.inf and not self.watched and not gone

    def would_show_a_knock(self, share: float, doubt_mm: float) -> bool:
        return share >= SURE_SHARE and bool(DOUBTS * doubt_mm < HARMFUL_MM * self._scale)

    def check(self, now: Survey, in_use: Array, t: float, is_dim: bool = False) -> Array | None:
        """Take in a survey. Return a new correction, if one is due.

        A scene that is mostly covered, or too dim to show, is no sign that the camera has left it.
        """
        self._unsure_since, self.in_place = min(self._unsure_since, t), False
        correction, matched = None, now.share >= LIKELY_SHARE
        self._unmatched = 0 if matched or now.peeps or is_dim else self._unmatched + 1
        if not matched:
            astray = self._unmatched >= UNMATCHED and (self.watched or not self.landmarks.bare)
            self.seems_off_mm = math.inf if astray else self.seems_off_mm if self._unmatched else 0
        else:
            self.seems_off_mm = self._clearly_off_mm(now, in_use)
            self._place = now.correction
            self._recent.append(now)
            if len(self._recent) == SURVEYS or (len(self._recent) == 1 and self._is_plain(now, in_use)):
                correction = self._decide(in_use)
        self.unsettled = 0 <= t - self._unsure_since < LOST_S
        if t - self._unsure_since >= LOST_S:
            self.off_mm = (
                math.inf if self.seems_off_mm > self.off_mm + HARMFUL_MM else self.off_mm or math.inf
            )
        return correction

    def jump_mm(self, small: Array, span_px: Array, in_use: Array) -> float:
        """Return how far it has clearly moved since it was last seen."""
        before = in_use if self._place is None else self._place
        now = at_once(survey(self.landmarks, self.points, small, span_px, before))
        if now.share < LIKELY_SHARE or not (jump_mm := self._clearly_off_mm(now, before)):
            return 0
        self._place = now.correction
        self.seems_off_mm = max(self.points.apart_mm(now.correction, in_use) - now.doubt_mm, 0)
        return jump_mm

    def places_within(self, limit_mm: float, in_use: Array) -> tuple[complex, ...]:
        """Return where the last survey finds it off by less than this."""
        if self._place is None or self.seems_off_mm == math.inf:
            return ()
        places_mm = self.points.places_mm(in_use)
        return tuple(places_mm[abs(self.points.places_mm(self._place) - places_mm) < limit_mm].tolist())

    def _clearly_off_mm(self, one: Survey, correction: Array) -> float:
        if one.certainty < CERTAIN or one.unmoved > one.agreeing:
            return 0
        return max(self.points.apart_mm(one.correction, correction) - one.doubt_mm, 0)

    def _decide(self, in_use: Array) -> Array | None:
        """Come to a verdict, if the recent surveys allow one. The better ones count for more."""
        recent, points = self._recent, self.points
        smallest_mm, harmful_mm = SMALLEST_MM * self._scale, HARMFUL_MM * self._scale
        weights = np.array([each.doubt_mm for each in recent]) ** -2
        middle = np.average([each.correction for each in recent], axis=0, weights=weights)
        off_mm, doubt_mm = points.apart_mm(middle, in_use), weights.mean() ** -0.5
        scatter_mm = max(points.apart_mm(each.correction, middle) for each in recent)
        telling = self.watched or self._would_tell(doubt_mm)
        latest_mm = points.apart_mm(recent[-1].correction, in_use)  # the others may be from before a knock
        stayed = max(off_mm, latest_mm) < smallest_mm and scatter_mm < 2 * harmful_mm
        if telling and (stayed or recent[-1].unmoved > recent[-1].agreeing):
            self.watched = True
            self._settle(self._rough_mm)
        elif off_mm >= max(smallest_mm, 2 * scatter_mm) and all(each.certainty > CERTAIN for each in recent):
            if self.correcting and max(doubt_mm, scatter_mm) < smallest_mm and all(map(_is_sure, recent)):
                back = points.apart_mm(middle, NO_CORRECTION) < smallest_mm / 2
                self.watched = True
                self._rough_mm = DOUBTS * doubt_mm * (not back and DOUBTS * doubt_mm > harmful_mm)
                self._settle(self._rough_mm)
                return NO_CORRECTION if back else middle
            if telling or not self.landmarks.bare:
                self.watched = telling
                self._settle(off_mm if off_mm + DOUBTS * doubt_mm > harmful_mm else self._rough_mm)
        return None

    def _would_tell(self, doubt_mm: float) -> bool:
        """Whether the recent surveys would show a knock, of a camera that has never been placed.

        One that has failed already is tried for ever, so some survey would be lucky. Then all must be good.
        """
        if self.off_mm < math.inf:
            return self.would_show_a_knock(self._recent[-1].share, doubt_mm)
        return all(
            self.would_show_a_knock(each.share, each.doubt_mm) and each.spread > SURE_SPREAD
            for each in self._recent
        )

    def _settle(self, off_mm: float) -> None:
        self._recent.clear()
        self.seems_off_mm = 0
        self.off_mm, self.in_place, self._unsure_since = float(off_mm), not off_mm, math.inf

    def _is_plain(self, one: Survey, in_use: Array) -> bool:
        """Whether one survey is enough. After a knock, a codec keeps some blocks as they were."""
        off_mm = self.points.apart_mm(one.correction, in_use)
        return one.share >= ENOUGH and off_mm + 2 * one.doubt_mm < SMALLEST_MM * self._scale


def _is_sure(one: Survey) -> bool:
    return (
        one.share >= SURE_SHARE
        and one.agreeing >= SURE_COUNT
        and one.certainty > 2 * CERTAIN  # creeping sunlight can make up a small movement
        and one.spread > SURE_SPREAD
        and one.unmoved <= DISSENT * one.agreeing
    )

"""Where a print may be: the picture is full of edges there."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from tracker.data.fingers import Candidate
from tracker.data.pictures import Picture
from tracker.types import Array

AROUND_FINGERS = 3  # to each side
EDGE = 0.5  # a step, in a candidate's strengths
EDGY = 0.2  # the share of steps around it. One finger has 0.05

LOOK_S = 0.1  # between looks at one camera's whole picture
RETRY_S = 4  # before a place that has not changed is searched again
CHANGED, BUSY = 0.15, 2  # of a place's detail; and times the usual place's, which is mostly noise


def is_among_edges(picture: Picture, candidate: Candidate) -> bool:
    """It takes microseconds, so every finger that lands is asked."""
    shrink, reach = picture.view.shrink, round(AROUND_FINGERS * picture.view.finger_px)
    x, y = round(candidate.peak_px.real), round(candidate.peak_px.imag)
    rows, columns = (
        slice(max(each - reach, 0) * shrink, max(each + reach + 1, 1) * shrink) for each in (y, x)
    )
    if min((around := picture.grey[rows, columns]).shape) < shrink:
        return False
    small = cv2.resize(around, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    steps = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, None)
    return bool(np.count_nonzero(steps > EDGE * candidate.strength) > EDGY * steps.size)


class Lookout:
    """Watches one camera for fine detail that is new. It needs no background, which may hold a tag."""

    def __init__(self, picture: Picture, size_mm: float) -> None:
        view = self.view = picture.view
        pitches_mm = view.pitch_mm[view.in_view] if view.in_view.any() else view.pitch_mm
        size_px = size_mm / float(np.median(pitches_mm))
        self._band = (max(round(size_px / 3), 3),) * 2
        self._step = min(max(round(size_px / 3), 2), *view.size)
        self._searched = view.searched * np.uint8(255)
        self._detail = np.zeros((view.size[1] // self._step, view.size[0] // self._step), np.float32)
        self._searched_at, self.due = np.full(self._detail.shape, -math.inf), -math.inf

    def place_mm(self, picture: Picture, known_px: Iterable[Array]) -> complex | None:
        """Return the place that is most worth a search. `known_px` outline what is known."""
        self.due, step, (rows, columns) = picture.t + LOOK_S, self._step, self._detail.shape
        small = cv2.resize(picture.grey, self.view.size)
        fine = cv2.bitwise_and(cv2.absdiff(small, cv2.blur(small, self._band)), self._searched)
        for outline in known_px:
            cv2.polylines(cv2.fillConvexPoly(fine, outline, 0), [outline], True, 0, self._band[0])
        whole = fine[: rows * step, : columns * step].astype(np.float32)
        detail = cv2.blur(cv2.resize(whole, (columns, rows), interpolation=cv2.INTER_AREA), (3, 3))
        changed = abs(detail - self._detail) > CHANGED * detail
        due = changed + 0.1 * (picture.t - self._searched_at > RETRY_S)
        worth = (detail - BUSY * max(float(np.median(detail)), 0.5)) * due
        _, most, _, (column, row) = cv2.minMaxLoc(worth)
        if most <= 0:
            return None
        near = np.s_[max(row - 2, 0) : row + 3, max(column - 2, 0) : column + 3]
        self._detail[near], self._searched_at[near] = detail[near], picture.t
        return complex(*self.view.to_mm((column + 0.5) * step, (row + 0.5) * step))

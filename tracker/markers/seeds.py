"""Where in one camera's whole picture a tag may be: dark squares of any size, and patches of fine detail."""

import cmath
import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from tracker.geometry.view import View
from tracker.markers.prints import Pose
from tracker.types import Array

TAG_PX = 26  # the picture is shrunk no further than to this, for a tag of the configured size
SIZES = 0.4, 2.6  # times that size
DARKER_NOISES, DARKER_GREY = 1.5, 2  # than the mean around it
SQUARE, FILLED = 0.75, 0.78  # its shorter side against its longer, and its hull against its rectangle
BUSY = 1.5  # times the usual place's detail, which is mostly noise


class Seed(NamedTuple):
    """One with no size has no angle either."""

    pose: Pose
    size_mm: float | None
    detail: float  # in grey levels: it tells whether a place has changed


class Sower:
    """For one view."""

    def __init__(self, view: View, size_mm: float) -> None:
        pitches_mm = view.pitch_mm[view.in_view] if view.in_view.any() else view.pitch_mm
        frame_px = size_mm / float(np.median(pitches_mm)) * view.shrink
        self.view, self._size_mm, self._shrink = view, size_mm, max(int(frame_px / TAG_PX), 1)
        self._size = tuple(max(side // self._shrink, 1) for side in view.frame_size)
        self._tag_px = max(frame_px / self._shrink, 6)
        self._searched = cv2.resize(
            view.searched * np.uint8(255), self._size, interpolation=cv2.INTER_NEAREST
        )

    def seeds(self, grey: Array, known_px: Array) -> list[Seed]:
        """Squares come first, then the busiest places. `known_px` outlines tags in the working picture."""
        (width, height), shrink = self._size, self._shrink
        if shrink > 1:
            grey = cv2.resize(
                grey[: height * shrink, : width * shrink], self._size, interpolation=cv2.INTER_AREA
            )
        searched = self._searched.copy()
        for each in np.rint(known_px * (self.view.shrink / shrink)).astype(np.int32):
            cv2.fillConvexPoly(searched, each, 0)
        smooth, step = cv2.GaussianBlur(grey, (3, 3), 0.7), max(round(self._tag_px / 4), 1)
        fine = cv2.bitwise_and(cv2.absdiff(smooth, cv2.blur(smooth, (step | 1,) * 2)), searched)
        cells = max(width // step, 1), max(height // step, 1)
        detail = cv2.resize(
            fine[: cells[1] * step, : cells[0] * step] * np.float32(1), cells, interpolation=cv2.INTER_AREA
        )
        detail = cv2.blur(detail, (3, 3))
        usual = max(float(np.median(detail[detail > 0])) if detail.any() else 0, 0.25)
        darker = cv2.subtract(cv2.blur(smooth, (round(0.7 * self._tag_px) | 1,) * 2), smooth)
        mask = cv2.bitwise_and(
            cv2.compare(darker, max(DARKER_NOISES * usual, DARKER_GREY), cv2.CMP_GT), searched
        )
        rows, columns = np.nonzero(
            (detail == cv2.dilate(detail, np.ones((5, 5), np.uint8))) & (detail > BUSY * usual)
        )
        places_mm = self._on_surface((columns + 1j * rows + (0.5 + 0.5j)) * step - (0.5 + 0.5j))
        busy = [
            Seed(Pose(at, 1), None, each)
            for at, each in zip(places_mm.tolist(), detail[rows, columns].tolist(), strict=True)
        ]
        return [*self._squares(mask, detail, step), *sorted(busy, key=lambda each: -each.detail)]

    def _squares(self, mask: Array, detail: Array, step: int) -> Iterator[Seed]:
        least_px, most_px = (each * self._tag_px for each in SIZES)
        contours, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
        outer = (each for n, each in enumerate(contours) if 3 * least_px < len(each) and family[0, n, 3] < 0)
        boxes = [(hull, *cv2.minAreaRect(hull)[:2]) for hull in map(cv2.convexHull, outer)]
        boxes = [
            each
            for each in boxes
            if least_px < min(each[2]) <= max(each[2]) < min(2 * min(each[2]), 1.5 * most_px)
        ]
        if not boxes:
            return
        points_mm = self._on_surface(np.concatenate([each[0][:, 0] for each in boxes]) @ np.array([1, 1j]))
        hulls_mm = np.split(
            points_mm.astype(np.complex64), np.cumsum([len(each[0]) for each in boxes[:-1]], dtype=int)
        )
        for (_, (x, y), sides_px), hull_mm in zip(boxes, hulls_mm, strict=True):
            centre_mm, sides_mm, degrees = cv2.minAreaRect(pairs := hull_mm.view(np.float32).reshape(-1, 2))
            if min(sides_mm) > SQUARE * max(sides_mm) and cv2.contourArea(pairs) > FILLED * math.prod(
                sides_mm
            ):
                size_mm = sum(sides_mm) / 2 * (1 + 0.5 / min(sides_px))  # a contour is in its last pixels
                cell = (
                    min(max(int(y / step), 0), len(detail) - 1),
                    min(max(int(x / step), 0), detail.shape[1] - 1),
                )
                yield Seed(
                    Pose(complex(*centre_mm), cmath.rect(1, math.radians(degrees))),
                    size_mm,
                    detail.item(cell),
                )

    def _on_surface(self, points_px: Array) -> Array:
        return self.view.point_mm((points_px + (0.5 + 0.5j)) * self._shrink / self.view.shrink - (0.5 + 0.5j))

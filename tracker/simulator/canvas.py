"""The grid on which the surface's light is drawn."""

import copy
from collections.abc import Iterable

import cv2
import numpy as np

from tracker.types import Array

PITCH_MM = 1.5
BORDER_MM = 24  # a camera sees some of the frame around the surface

Box = tuple[slice, slice]  # rows and columns
WHOLE: Box = np.s_[:, :]


class Canvas:
    """The surface and its border."""

    def __init__(self, size_mm: complex, border_mm: float = BORDER_MM) -> None:
        self.size_mm, self.border_mm = size_mm, border_mm
        rows, columns = (
            4 * round((side + 2 * border_mm) / PITCH_MM / 4) for side in (size_mm.imag, size_mm.real)
        )
        self.shape, self._first = (rows, columns), (0, 0)
        self.x = np.arange(columns, dtype=np.float32) * PITCH_MM - border_mm
        self.y = np.arange(rows, dtype=np.float32)[:, None] * PITCH_MM - border_mm

    def blank(self, value: float = 0) -> Array:
        return np.full(self.shape, value, np.float32)

    def inside_mm(self) -> Array:
        """Return how far each point is from the surface's edge. In the border that is negative."""
        x, y, size_mm = self.x, self.y, self.size_mm
        return np.asarray(np.minimum(np.minimum(x, size_mm.real - x), np.minimum(y, size_mm.imag - y)))

    def part(self, box: Box) -> "Canvas":
        """Return a canvas that is only this box of the whole."""
        part = copy.copy(self)
        part.y, part.x = self.y[box[0]], self.x[box[1]]
        part.shape, part._first = (len(part.y), len(part.x)), (box[0].start or 0, box[1].start or 0)
        return part

    def around(self, start: complex, end: complex, reach_mm: float) -> Box:
        """Return the box that lies within reach of a line."""
        return (
            self._cells(start.imag, end.imag, reach_mm, self._first[0]),
            self._cells(start.real, end.real, reach_mm, self._first[1]),
        )

    def fitted(self, box: Box) -> Box:
        """Cut a box to the canvas, on even cells: wide blurs are drawn at half the size."""
        rows, columns = (
            slice(cells.start // 2 * 2, min(cells.stop + cells.stop % 2, side))
            for cells, side in zip(box, self.shape, strict=True)
        )
        return rows, columns

    def turned(self, origin: complex, axis: complex, box: Box = WHOLE) -> tuple[Array, Array]:
        """Return how far each point lies along an axis from its origin, and how far beside it."""
        x, y = self.x[box[1]] - origin.real, self.y[box[0]] - origin.imag
        return x * axis.real + y * axis.imag, y * axis.real - x * axis.imag

    def _cells(self, a_mm: float, b_mm: float, reach_mm: float, first: int) -> slice:
        low, high = min(a_mm, b_mm) - reach_mm + self.border_mm, max(a_mm, b_mm) + reach_mm + self.border_mm
        return slice(max(int(low / PITCH_MM) + 1 - first, 0), max(int(high / PITCH_MM) + 1 - first, 0))


def meet(one: Box, other: Box) -> bool:
    (a, b), (c, d) = one, other
    return bool(a.start < c.stop and c.start < a.stop and b.start < d.stop and d.start < b.stop)


def merged(boxes: Iterable[Box]) -> list[Box]:
    """Return boxes that hold all of these, and do not meet."""
    apart: list[Box] = []
    for box in boxes:
        while met := next((each for each in apart if meet(each, box)), None):
            apart.remove(met)
            box = _spanning(met[0], box[0]), _spanning(met[1], box[1])
        if box[0].start < box[0].stop and box[1].start < box[1].stop:
            apart.append(box)
    return apart


def _spanning(one: slice, other: slice) -> slice:
    return slice(min(one.start, other.start), max(one.stop, other.stop))


def blotches(random: np.random.Generator, shape: tuple[int, ...], size_px: float) -> Array:
    """Return smooth noise with a deviation of about 1."""
    coarse = random.standard_normal([int(side / size_px) + 2 for side in shape], np.float32)
    return np.asarray(cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC))


def blurred(picture: Array, sigma_mm: float, pitch_mm: float = PITCH_MM) -> Array:
    if sigma_mm < 0.3 * pitch_mm:
        return picture
    side = 2 * round(2.5 * sigma_mm / pitch_mm + 0.4) + 1
    return np.asarray(cv2.GaussianBlur(picture, (side, side), sigma_mm / pitch_mm))


def step(distance: Array, width: float) -> Array:
    """Go from 0 to 1 over this width, as the distance passes zero."""
    return np.clip(distance / width + 0.5, 0, 1)

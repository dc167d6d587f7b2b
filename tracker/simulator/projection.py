"""From the canvas to a camera's pixels."""

from functools import cached_property
from typing import Protocol

import cv2
import numpy as np

from tracker.simulator.canvas import PITCH_MM, WHOLE, Box, Canvas
from tracker.types import Array, Size

TILE_PX = 16  # a changed part of a picture is drawn again in squares of this side


class Geometry(Protocol):
    """Any way from pixels to millimetres."""

    @property
    def size(self) -> Size: ...

    def to_mm(self, x_px: Array, y_px: Array) -> tuple[Array, Array]: ...


class Projection:
    """The point of the canvas that each pixel sees. Beyond the canvas, its edge goes on."""

    def __init__(self, geometry: Geometry, canvas: Canvas) -> None:
        self._shape = canvas.shape
        self._x, self._y = (
            ((each + canvas.border_mm) / PITCH_MM).astype(np.float32) for each in places_mm(geometry)
        )

    def of(self, light: Array, box: Box = WHOLE) -> Array:
        return np.asarray(
            cv2.remap(light, self._x[box], self._y[box], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        )

    def pixels_of(self, box: Box) -> Box | None:
        """Return a part of the picture that holds all it sees of this part of the canvas."""
        (rows, columns), (left, right, top, bottom) = box, self._tiles
        seen = _overlap(left, right, columns, self._shape[1]) & _overlap(top, bottom, rows, self._shape[0])
        x, y, width, height = (TILE_PX * each for each in cv2.boundingRect(seen.view(np.uint8)))
        return np.s_[y : y + height, x : x + width] if width else None

    @cached_property
    def _tiles(self) -> list[Array]:
        """The least and the most x, and then y, of each tile."""
        rows, columns = (np.arange(0, side, TILE_PX) for side in self._x.shape)
        return [
            extreme.reduceat(extreme.reduceat(each, columns, axis=1), rows)
            for each in (self._x, self._y)
            for extreme in (np.minimum, np.maximum)
        ]


def _overlap(least: Array, most: Array, cells: slice, side: int) -> Array:
    start, stop = cells.start - 1 if cells.start else -np.inf, cells.stop if cells.stop < side else np.inf
    return np.asarray((least < stop) & (most > start))


def places_mm(geometry: Geometry) -> tuple[Array, Array]:
    return geometry.to_mm(*np.meshgrid(*(np.arange(side, dtype=float) for side in geometry.size)))

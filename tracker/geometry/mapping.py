"""Lens and perspective together: where on the surface each pixel of a camera lies."""

import math
from collections.abc import Iterable

import numpy as np

from tracker.config import Camera, Region, Side, Surface
from tracker.geometry.lens import Lens, Number
from tracker.support.files import Record
from tracker.types import Array, Size

Row = tuple[float, float, float]

CELL_MM, MOST_CELLS = 15, 64  # of the surface: a finger wide, or on a wall this many along a side


class Mapping(Record):
    """One camera's way from pixels to millimetres."""

    size: tuple[Side, Side]
    lens: Lens = Lens()
    homography: tuple[Row, Row, Row]  # rays to millimetres; the third row is positive on the surface

    def to_mm(self, x_px: Number, y_px: Number) -> tuple[Number, Number]:
        u, v, w = self.lens.ray(x_px, y_px)
        (a, b, c), (d, e, f), (g, h, i) = self.homography
        depth = g * u + h * v + i * w
        depth = (depth + abs(depth)) / 2 + 1e-9  # rays beyond the horizon land far off, not behind
        return (a * u + b * v + c * w) / depth, (d * u + e * v + f * w) / depth

    def pitch_mm(self, x_px: Array, y_px: Array) -> Array:
        """Return the side of a square as large as the surface that each of these pixels sees."""
        (x, y), (xr, yr), (xd, yd) = (self.to_mm(x_px + i, y_px + j) for i, j in ((0, 0), (1, 0), (0, 1)))
        return np.asarray(np.sqrt(abs((xr - x) * (yd - y) - (yr - y) * (xd - x))))

    def corrected(self, correction: Array) -> "Mapping":
        """Return the mapping of this camera after it has moved. See `correction.py`."""
        return Mapping(size=self.size, lens=self.lens, homography=(self.homography @ correction).tolist())


def seen_by(mapping: Mapping, surface: Surface, ignored: Iterable[Region] = ()) -> Array:
    """Return, for each cell of the surface, whether this camera sees any of it."""
    rows, columns = (
        min(math.ceil(side / CELL_MM), MOST_CELLS) for side in (surface.height_mm, surface.width_mm)
    )
    across, down = np.meshgrid(*[np.linspace(0, 1, 400)] * 2)
    x_mm, y_mm = mapping.to_mm(across * (mapping.size[0] - 1), down * (mapping.size[1] - 1))
    x, y = x_mm * (columns / surface.width_mm), y_mm * (rows / surface.height_mm)
    within = (x >= 0) & (x < columns) & (y >= 0) & (y < rows)
    for left, top, right, bottom in ignored:
        within &= (across < left) | (across > right) | (down < top) | (down > bottom)
    seen = np.zeros((rows, columns), bool)
    seen[y[within].astype(int), x[within].astype(int)] = True
    return seen


def unseen(mappings: Iterable[Mapping], surface: Surface) -> Array:
    """Return, for each cell of the surface, whether none of these cameras sees it."""
    return np.asarray(~np.any([seen_by(mapping, surface) for mapping in mappings], axis=0))


def tiled(surface: Surface, camera: Camera, size: Size, index: int, count: int) -> Mapping:
    """Map an uncalibrated picture, flipped and then turned clockwise, onto its strip of the surface."""
    width, height = size
    matrix = np.array([[1 / width, 0, 0.5 / width], [0, 1 / height, 0.5 / height], [0, 0, 1]])
    if camera.flip:
        matrix = np.array([[-1, 0, 1], [0, 1, 0], [0, 0, 1]]) @ matrix
    matrix = (
        np.linalg.matrix_power(np.array([[0, -1, 1], [1, 0, 0], [0, 0, 1]]), camera.rotation // 90) @ matrix
    )
    strip_mm = surface.width_mm / count
    matrix = np.array([[strip_mm, 0, index * strip_mm], [0, surface.height_mm, 0], [0, 0, 1]]) @ matrix
    return Mapping(size=size, homography=matrix.tolist())

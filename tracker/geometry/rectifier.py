"""From places on the surface to a camera's pixels."""

import math

import cv2
import numpy as np
import scipy

from tracker.geometry.view import OVERHANG_MM, View
from tracker.types import Array

PITCH_MM, MOST_STEPS = 8, 160  # of the table. Between its points, a wide lens bends by under 0.1 mm
SEEDS_APART_PX, NEWTON_STEPS, FOUND_MM = 6, 4, 0.2
BORDER_MM = 4 * OVERHANG_MM


class Rectifier:
    """A view's mapping, inverted into a table over the surface."""

    def __init__(self, view: View) -> None:
        self.view, sides_mm = view, np.array([view.surface.width_mm, view.surface.height_mm]) + 2 * BORDER_MM
        self._pitch_mm = max(PITCH_MM, float(sides_mm.max()) / MOST_STEPS)
        across, down = (np.arange(math.ceil(side / self._pitch_mm) + 1) for side in sides_mm)
        wanted_mm = (across + 1j * down[:, None]) * self._pitch_mm - BORDER_MM * (1 + 1j)
        working_px = _inverted(view, wanted_mm)
        (width, height), x, y = view.size, working_px.real, working_px.imag
        nearest = np.rint(y).astype(int).clip(0, height - 1), np.rint(x).astype(int).clip(0, width - 1)
        self._found = abs(view.point_mm(working_px) - wanted_mm) < FOUND_MM
        usable = self._found & (view.searched[nearest] | ~view.in_view[nearest])
        inside_px = np.minimum(np.minimum(x, width - 1 - x), np.minimum(y, height - 1 - y))
        inside_mm = np.where(usable, inside_px * view.pitch_mm[nearest], -self._pitch_mm)
        self._inside_mm = inside_mm.astype(np.float32)
        self._pixel_mm = view.pitch_mm[nearest] / view.shrink
        self._working_px = np.dstack([x, y, self._found]).astype(np.float32)
        self._frame_px = _pairs((working_px + (0.5 + 0.5j)) * view.shrink - (0.5 + 0.5j))

    def read(self, grey: Array, places_mm: Array) -> tuple[Array, Array]:
        """Return the grey level at each of these rows of places, and whether the camera sees it."""
        cells = _pairs((places_mm + BORDER_MM * (1 + 1j)) / self._pitch_mm)
        pixels = cv2.remap(self._frame_px, cells, None, cv2.INTER_LINEAR)
        levels = cv2.remap(grey, pixels, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return levels, cv2.remap(self._inside_mm, cells, None, cv2.INTER_LINEAR) > 0

    def working_map(self, places_mm: Array) -> tuple[Array, Array]:
        """Return the x and y of these places in the working picture, and how far inside its edge they are."""
        cells = _pairs((places_mm + BORDER_MM * (1 + 1j)) / self._pitch_mm)
        pixels = cv2.remap(self._working_px[..., :2], cells, None, cv2.INTER_LINEAR)
        return pixels, cv2.remap(self._inside_mm, cells, None, cv2.INTER_LINEAR)

    def merit(self, place_mm: complex, reach_mm: float) -> float:
        """Return how wholly, and then how finely, it sees what is near this place. 0 is not at all."""
        cell = self._cell(place_mm)
        share = min(0.5 + self._inside_mm.item(cell) / reach_mm / 2, 1) * self._found.item(cell)
        return float(share**4 / self._pixel_mm.item(cell)) if share > 0.45 else 0

    def in_picture(self, places_mm: Array) -> Array:
        """Return the whole x and y in the working picture, of the rows of places that are near its view."""
        cells = _pairs((places_mm + BORDER_MM * (1 + 1j)) / self._pitch_mm)
        pixels = cv2.remap(self._working_px, cells, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(pixels[pixels[..., 2].any(axis=1), :, :2] + 0.5, np.int32, order="C")

    def _cell(self, place_mm: complex) -> tuple[int, int]:
        rows, columns = self._inside_mm.shape
        row = min(max(round((place_mm.imag + BORDER_MM) / self._pitch_mm), 0), rows - 1)
        return row, min(max(round((place_mm.real + BORDER_MM) / self._pitch_mm), 0), columns - 1)


def _pairs(points: Array) -> Array:
    return points.astype(np.complex64, copy=False)[..., None].view(np.float32)


def _inverted(view: View, wanted_mm: Array) -> Array:
    """Newton's method, from the nearest of some pixels. It goes a little beyond the picture."""
    rows, columns = np.indices(view.in_view.shape)[:, ::SEEDS_APART_PX, ::SEEDS_APART_PX]
    near = cv2.dilate(view.in_view[rows, columns].view(np.uint8), None) > 0
    seeds_px = (columns + 1j * rows)[near if near.any() else ~near]
    points_px = seeds_px[scipy.spatial.KDTree(_pairs(view.point_mm(seeds_px))).query(_pairs(wanted_mm))[1]]
    for _ in range(NEWTON_STEPS):
        here_mm = view.point_mm(points_px)
        across, down = (view.point_mm(points_px + way) - here_mm for way in (1, 1j))
        off_mm, area = wanted_mm - here_mm, (across.conj() * down).imag
        step_px = ((off_mm.conj() * down).imag + 1j * (across.conj() * off_mm).imag) / np.where(area, area, 1)
        points_px = points_px + step_px / np.maximum(abs(step_px) / SEEDS_APART_PX, 1)
    return np.asarray(points_px)

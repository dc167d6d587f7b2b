"""A simulated camera. Its lens follows another formula than the one that calibration fits."""

import cmath
import math
from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np

from tracker.types import Array, Size

BEND = 0.55  # a wide-angle lens: r becomes atan(BEND r) / BEND
BACKGROUND_GREY, FINGER_GREY = 35, 110
DARK_FROM = 220  # where fingers are shadows, the light is taken from this
NOISE_ROWS = 512  # each frame's noise is a window into a taller picture


class Mark(NamedTuple):
    """A patch of light around the line from `start_mm` to `end_mm`."""

    start_mm: complex
    end_mm: complex
    radius_mm: float
    strength: float
    sharpness: int


class SimulatedCamera:
    """Films marks of light on the surface, with vignetting and noise."""

    def __init__(
        self, index: int, size: Size, centre_mm: complex, extent_mm: complex, noise_grey: float, seed: int
    ):
        """It sees `extent_mm` around `centre_mm`, a little askew; every second one through a mirror."""
        self.size, self._centre_mm, self._mirrored = size, centre_mm, index % 2 == 1
        self._random = random = np.random.default_rng([seed, index])
        turn = math.radians(random.uniform(-2, 2) + 90 * (extent_mm.imag > 1.2 * extent_mm.real))
        self._unit_mm = cmath.rect(abs(extent_mm) / 2, turn)
        self._tilt = complex(*random.uniform(-0.07, 0.07, 2))
        self._middle_px, self._focal_px = complex(size[0] - 1, size[1] - 1) / 2, 1.0
        rim = [complex(extent_mm.real * i, extent_mm.imag * j) / 2 for i in (-1, 0, 1) for j in (-1, 0, 1)]
        corners = self.to_px(centre_mm + np.array(rim)) - self._middle_px
        self._focal_px = 0.47 * min(size[0] / abs(corners.real).max(), size[1] / abs(corners.imag).max())

        x, y = np.meshgrid(np.arange(size[0]), np.arange(size[1]))
        self._surface_mm = self.to_mm(x + 1j * y).astype(np.complex64)
        off_centre = abs(x + 1j * y - self._middle_px) / abs(self._middle_px)
        self._vignette = (1 - 0.5 * off_centre**2).astype(np.float32)
        blotches = cv2.resize(random.normal(1, 0.08, (9, 12)), size, interpolation=cv2.INTER_CUBIC)
        dirt = np.random.default_rng([seed, index, 1]).normal(0, 0.06, (21, 28))
        blotches += cv2.resize(dirt, size, interpolation=cv2.INTER_CUBIC)
        self._empty = (BACKGROUND_GREY * blotches * self._vignette).astype(np.float32)
        self._noise = random.standard_normal((size[1] + NOISE_ROWS, size[0] + 64), np.float32) * noise_grey

    def to_px(self, point_mm: Array) -> Array:
        flat = (point_mm - self._centre_mm) / self._unit_mm
        ray = flat / (1 + (flat * self._tilt).real) + 1e-12
        bent = ray / abs(ray) * np.arctan(BEND * abs(ray)) / BEND
        return np.asarray(self._middle_px + self._focal_px * (-bent.conj() if self._mirrored else bent))

    def to_mm(self, point_px: Array) -> Array:
        bent = (point_px - self._middle_px) / self._focal_px + 1e-12
        bent = -bent.conj() if self._mirrored else bent
        ray = bent / abs(bent) * np.tan(np.minimum(BEND * abs(bent), 1.3)) / BEND
        return np.asarray(self._centre_mm + self._unit_mm * ray / (1 - (ray * self._tilt).real))

    def finger_grey(self, x_px: float, y_px: float) -> float:
        return float(FINGER_GREY * self._vignette[int(y_px), int(x_px)])

    def empty_view(self, dark: bool) -> Array:
        return np.asarray(DARK_FROM - self._empty if dark else self._empty)

    def expose(
        self, marks: Iterable[Mark], ambient_grey: float, gain: float, dark: bool, amplified: float = 1
    ) -> Array:
        """What is `amplified` is the noise too."""
        light = self._empty + np.float32(ambient_grey)
        for mark in marks:
            self._draw(mark, light)
        row, column = self._random.integers((NOISE_ROWS, 64))
        noise = self._noise[row : row + self.size[1], column : column + self.size[0]]
        if dark:
            light = DARK_FROM - light
        return np.asarray(cv2.addWeighted(light, gain * amplified, noise, amplified, 0, dtype=cv2.CV_8U))

    def _draw(self, mark: Mark, light: Array) -> None:
        reach_mm = mark.radius_mm * 8 ** (1 / mark.sharpness) * np.array([1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j])
        corners = self.to_px(np.append(mark.start_mm + reach_mm, mark.end_mm + reach_mm))
        box = tuple(
            slice(max(int(axis.min()), 0), max(int(axis.max()) + 2, 0))
            for axis in (corners.imag, corners.real)
        )
        offset, line = self._surface_mm[box] - np.complex64(mark.start_mm), mark.end_mm - mark.start_mm
        if line:
            offset -= np.clip((offset / line).real, 0, 1) * line
        shape = np.exp2(-((abs(offset) / mark.radius_mm) ** mark.sharpness))
        light[box] += FINGER_GREY * mark.strength * shape * self._vignette[box]

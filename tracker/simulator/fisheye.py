"""The geometry of a scripted table's camera. It follows another formula than the one that is calibrated."""

import cmath
import math

import numpy as np

from tracker.types import Array, Size

BEND = 0.55  # a wide-angle lens: r becomes atan(BEND r) / BEND


class Fisheye:
    """It sees `extent_mm` around `centre_mm`, a little askew."""

    def __init__(
        self, size: Size, centre_mm: complex, extent_mm: complex, mirrored: bool, random: np.random.Generator
    ) -> None:
        self.size, self._centre_mm, self._mirrored = size, centre_mm, mirrored
        turn = math.radians(random.uniform(-2, 2) + 90 * (extent_mm.imag > 1.2 * extent_mm.real))
        self._unit_mm = cmath.rect(abs(extent_mm) / 2, turn)
        self._tilt = complex(*random.uniform(-0.07, 0.07, 2))
        self._middle_px, self._focal_px = complex(size[0] - 1, size[1] - 1) / 2, 1.0
        rim = [complex(extent_mm.real * i, extent_mm.imag * j) / 2 for i in (-1, 0, 1) for j in (-1, 0, 1)]
        corners = self.to_px(centre_mm + np.array(rim)) - self._middle_px
        self._focal_px = 0.47 * min(size[0] / abs(corners.real).max(), size[1] / abs(corners.imag).max())

    def to_px(self, point_mm: Array) -> Array:
        flat = (point_mm - self._centre_mm) / self._unit_mm
        ray = flat / (1 + (flat * self._tilt).real) + 1e-12
        bent = ray / abs(ray) * np.arctan(BEND * abs(ray)) / BEND
        return np.asarray(self._middle_px + self._focal_px * (-bent.conj() if self._mirrored else bent))

    def to_mm(self, x_px: Array, y_px: Array) -> tuple[Array, Array]:
        bent = (x_px + 1j * y_px - self._middle_px) / self._focal_px + 1e-12
        bent, radius = -bent.conj() if self._mirrored else bent, abs(bent)
        ray = bent * (np.tan(np.minimum(BEND * radius, 1.3)) / BEND / radius)
        point_mm = self._centre_mm + self._unit_mm * ray / (1 - (ray * self._tilt).real)
        return point_mm.real, point_mm.imag

"""How a camera has moved in its mount: a matrix that turns its rays into those of its calibration."""

import numpy as np

from tracker.config import Surface
from tracker.geometry.mapping import Mapping
from tracker.types import Array

NO_CORRECTION = np.eye(3)

# The ways in which the matrix can leave the identity.
WAYS = np.array(
    [
        [[0, 0, 1], [0, 0, 0], [0, 0, 0]],  # pan
        [[0, 0, 0], [0, 0, 1], [0, 0, 0]],  # tilt
        [[0, -1, 0], [1, 0, 0], [0, 0, 0]],  # roll
        [[0, 0, 0], [0, 0, 0], [1, 0, 0]],  # the perspective that goes with a pan
        [[0, 0, 0], [0, 0, 0], [0, 1, 0]],  # and with a tilt
        [[1, 0, 0], [0, 1, 0], [0, 0, 0]],  # zoom
        [[1, 0, 0], [0, -1, 0], [0, 0, 0]],  # stretch
        [[0, 1, 0], [1, 0, 0], [0, 0, 0]],  # shear
    ]
)
_ROWS = WAYS.reshape(len(WAYS), -1).astype(float)
_AMOUNTS = _ROWS / (_ROWS**2).sum(axis=1, keepdims=True)
HARD_KNOCK = np.full(len(WAYS), 0.02)  # where a fit starts from


def usual_amounts(amounts: Array) -> Array:
    """Return how large each way is likely to be, in a knock of about these amounts.

    A camera turns far more than it travels. Perspective follows a pan by the square of the focal length.
    """
    pan, tilt, roll, _, _, zoom, _, _ = abs(amounts)
    rest = max(pan, tilt, roll, 5 * zoom, 0.005) / 10
    return np.array([1, 1, 1, 0.7 * pan + rest, 0.7 * tilt + rest, rest, rest / 2, rest / 2])


def amounts_of(correction: Array) -> Array:
    return np.asarray(_AMOUNTS @ (correction - NO_CORRECTION).ravel())


def movement_of(amounts: Array) -> Array:
    """Return what these amounts add to a correction. Given rows of them, it returns one for each."""
    return np.asarray(amounts @ _ROWS).reshape(*amounts.shape[:-1], 3, 3)


class SamplePoints:
    """Pixels all over a camera's part of the surface, at which corrections are compared."""

    def __init__(self, mapping: Mapping, surface: Surface) -> None:
        x_px, y_px = (
            each.ravel() for each in np.meshgrid(*(np.linspace(0, n - 1, 17) for n in mapping.size))
        )
        x_mm, y_mm = mapping.to_mm(x_px, y_px)
        off = np.maximum(abs(x_mm / surface.width_mm - 0.5), abs(y_mm / surface.height_mm - 0.5))
        x_px, y_px = (each[off <= max(off.min(), 0.5)] for each in (x_px, y_px))
        self._rays, self._homography = np.array(mapping.lens.ray(x_px, y_px)), np.array(mapping.homography)
        self.pitch_mm = float(np.median(mapping.pitch_mm(x_px, y_px)))

    def places_mm(self, correction: Array) -> Array:
        """Given several corrections, it returns a row for each."""
        x, y, depth = (self._homography @ correction @ self._rays).swapaxes(-2, 0)
        return np.asarray((x + 1j * y) / np.maximum(depth, 1e-9))

    def apart_mm(self, one: Array, other: Array) -> float:
        """Return the most by which two corrections differ."""
        return float(abs(self.places_mm(one) - self.places_mm(other)).max())

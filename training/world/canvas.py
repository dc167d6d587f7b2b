"""The grid on which the surface's light is drawn."""

import cv2
import numpy as np

from tracker.types import Array

PITCH_MM = 1.5
BORDER_MM = 24  # a camera sees some of the frame around the surface


class Canvas:
    """The surface and its border."""

    def __init__(self, size_mm: complex) -> None:
        self.size_mm = size_mm
        rows, columns = (
            4 * round((side + 2 * BORDER_MM) / PITCH_MM / 4) for side in (size_mm.imag, size_mm.real)
        )
        self.shape = rows, columns
        self.x = np.arange(columns, dtype=np.float32) * PITCH_MM - BORDER_MM
        self.y = np.arange(rows, dtype=np.float32)[:, None] * PITCH_MM - BORDER_MM

    def blank(self, value: float = 0) -> Array:
        return np.full(self.shape, value, np.float32)

    def around(self, start: complex, end: complex, reach_mm: float) -> tuple[slice, slice]:
        """Return the part that lies within reach of a line."""
        rows, columns = (
            slice(
                *(
                    max(int((edge + BORDER_MM) / PITCH_MM) + 1, 0)
                    for edge in (min(a, b) - reach_mm, max(a, b) + reach_mm)
                )
            )
            for a, b in ((start.imag, end.imag), (start.real, end.real))
        )
        return rows, columns

    def turned(
        self, origin: complex, axis: complex, box: tuple[slice, slice] = np.s_[:, :]
    ) -> tuple[Array, Array]:
        """Return how far each point lies along an axis from its origin, and how far beside it."""
        x, y = self.x[box[1]] - origin.real, self.y[box[0]] - origin.imag
        return x * axis.real + y * axis.imag, y * axis.real - x * axis.imag


def blurred(picture: Array, sigma_mm: float, pitch_mm: float = PITCH_MM) -> Array:
    if sigma_mm < 0.3 * pitch_mm:
        return picture
    side = 2 * round(2.5 * sigma_mm / pitch_mm + 0.4) + 1
    return np.asarray(cv2.GaussianBlur(picture, (side, side), sigma_mm / pitch_mm))


def step(distance: Array, width: float) -> Array:
    """Go from 0 to 1 over this width, as the distance passes zero."""
    return np.clip(distance / width + 0.5, 0, 1)

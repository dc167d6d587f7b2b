"""What people put on tables."""

from typing import NamedTuple

import cv2
import numpy as np

from tracker.simulator.canvas import PITCH_MM, blurred
from tracker.types import Array


class Thing(NamedTuple):
    """It is put down, may slide, and is taken away."""

    outline: Array  # both are pictures on the canvas, where it is put down
    face: Array
    start: float
    end: float
    landing_s: float
    velocity: complex
    coupling: float  # how well it wets the surface, against skin

    def look(self, t: float, blur_per_mm: float) -> tuple[Array, Array, float]:
        """Return its face and its outline as they show on the surface, and its height."""
        height = 60 * max(self.start - t, t - self.end, 0) / self.landing_s
        gone = self.velocity * (t - self.start) / PITCH_MM
        move = np.array([[1, 0, gone.real], [0, 1, gone.imag]])
        face, outline = (
            blurred(
                cv2.warpAffine(each, move, each.shape[::-1]) if gone else each, min(height * blur_per_mm, 9)
            )
            for each in (self.face, self.outline)
        )
        return face, outline, height

    def shows(self, t: float) -> bool:
        return self.start - self.landing_s < t < self.end + self.landing_s

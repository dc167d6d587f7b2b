"""One printed tag on the surface, and how it moves."""

import cmath
from typing import NamedTuple

import numpy as np

from tracker.markers.template import SIDE, Template
from tracker.types import Array

PAPER = 4 / 3  # of the black square: a cell of a 4x4 tag all round
MARGIN_MM = 3  # beyond the paper. A finger that pushes it has its centre farther out
NEAR_MM = 25  # its edges show in the surroundings of a finger so near
SMEAR_S = 0.01  # an exposure
COAST_S = 0.1  # unseen, it is expected to go on for this long


class Pose(NamedTuple):
    """`axis` is a turn from 1, clockwise."""

    centre_mm: complex
    axis: complex


class Print:
    """One tag."""

    def __init__(self, marker: int, size_mm: float, template: Template, pose: Pose, t: float) -> None:
        self.marker, self.size_mm, self.template = marker, size_mm, template
        self.pose = self.guess = pose
        self.t, self.velocity_mm_s, self.radians_s, self._step_mm = t, 0j, 0.0, 0j
        self._period_s = 1 / 60
        self.id, self.camera, self.contrast = 0, 0, 0.0  # it has no contrast until it has been fitted
        self.is_missing = True
        self.cameras: list[int] = []  # those that see it, the best first
        self.ranked_at_mm = complex("inf")
        self.doubted = False  # it was lost for a moment, so it may be another by now
        self.weights: Array = np.ones(SIDE**2, np.float32)

    @property
    def half_mm(self) -> float:
        """From its centre to the side of the square in which nothing is a finger."""
        return self.size_mm * PAPER / 2 + MARGIN_MM + abs(self.velocity_mm_s) * SMEAR_S

    def outline_mm(self) -> list[complex]:
        """Return the corners of what it covers, where they should be in the next frame."""
        return corners(self.guess.centre_mm + self._step_mm, self.guess.axis * self.half_mm)

    def covers(self, place_mm: complex) -> bool:
        off_mm = (place_mm - self.guess.centre_mm) / self.guess.axis
        return max(abs(off_mm.real), abs(off_mm.imag)) < self.half_mm

    def is_near(self, place_mm: complex) -> bool:
        return abs(place_mm - self.guess.centre_mm) < self.size_mm + NEAR_MM

    def overlaps(self, pose: Pose) -> bool:
        return abs(pose.centre_mm - self.guess.centre_mm) < 0.8 * self.size_mm

    def expect(self, t: float) -> None:
        ahead_s, (centre_mm, axis) = min(t - self.t, COAST_S), self.pose
        turn = cmath.rect(1, self.radians_s * ahead_s)
        self.guess = Pose(centre_mm + self.velocity_mm_s * ahead_s, axis * turn)

    def take(self, pose: Pose, camera: int, t: float, contrast: float) -> None:
        """Two cameras' disagreement is no motion. Frames that come in a burst were not taken in one."""
        if t > self.t and camera == self.camera and self.contrast:
            step_s = max(t - self.t, self._period_s / 2)
            self._period_s += (min(t - self.t, COAST_S) - self._period_s) / 4
            self._step_mm = pose.centre_mm - self.pose.centre_mm
            self.velocity_mm_s = self._step_mm / step_s
            self.radians_s = cmath.phase(pose.axis / self.pose.axis) / step_s
        self.contrast += (contrast - self.contrast) / (8 if self.contrast else 1)
        self.pose, self.guess, self.camera, self.t = pose, pose, camera, max(t, self.t)
        self.is_missing = False


def corners(centre: complex, half_side: complex) -> list[complex]:
    """Clockwise from the top left."""
    return [centre + half_side * each for each in (-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j)]

"""What people put on tables: cups, coasters, cards, phones, pens and printed markers."""

import cv2
import numpy as np

from tracker.types import Array
from training.world.canvas import PITCH_MM, Canvas, blurred, step
from training.world.chance import Chance

KINDS = ("cup", "cup", "disc", "oval", "card", "card", "phone", "pen", "marker")


class Thing:
    """It is put down, may slide, and is taken away."""

    def __init__(self, chance: Chance, canvas: Canvas, start: float, end: float, place: complex) -> None:
        self.start, self.end, self._landing_s = start, end, chance.scale(0.02, 0.2)
        self._velocity = chance.scale(5, 120) * chance.direction() * chance.happens(0.4)
        along, beside = canvas.turned(place, chance.direction())
        kind = chance.one_of(KINDS)
        self._outline, pattern = _shape(chance, kind, along, beside)
        self._outline = self._outline.astype(np.float32)
        uneven = 1 + chance.scale(0.02, 0.3) * chance.blotches(canvas.shape, chance.scale(12, 60))
        tilt = 1 + chance.between(0, 0.012) * along
        self._face = (chance.scale(0.3, 2.2) * pattern * np.maximum(uneven * tilt, 0.1)).astype(np.float32)
        self._face *= self._outline
        self.coupling = chance.between(0, 1) * chance.happens(0.7)  # few things wet the surface as skin does

    def look(self, t: float, blur_per_mm: float) -> tuple[Array, Array, float]:
        """Return its face and its outline as they show on the surface, and its height."""
        height = 60 * max(self.start - t, t - self.end, 0) / self._landing_s
        gone = self._velocity * (t - self.start) / PITCH_MM
        move = np.array([[1, 0, gone.real], [0, 1, gone.imag]])
        face, outline = (
            blurred(
                cv2.warpAffine(each, move, each.shape[::-1]) if gone else each, min(height * blur_per_mm, 9)
            )
            for each in (self._face, self._outline)
        )
        return face, outline, height

    def shows(self, t: float) -> bool:
        return self.start - self._landing_s < t < self.end + self._landing_s


def _shape(chance: Chance, kind: str, along: Array, beside: Array) -> tuple[Array, Array]:
    between, edge = chance.between, chance.scale(1.5, 5)
    plain, radius = np.ones_like(along), np.hypot(along, beside)
    if kind == "cup":  # a foot that touches, a bottom and a flaring wall that do not
        foot, rim, wall = between(19, 45), between(2, 9), between(0, 14)
        ring = step(rim / 2 - abs(radius - foot), edge)
        return step(foot + rim / 2 + wall - radius, edge + wall), np.maximum(ring, between(0, 0.75))
    if kind == "disc":
        return step(between(19, 50) - radius, edge), plain
    if kind == "oval":  # a forearm, the side of a fist
        width = between(17, 35)
        return step(width - np.hypot(along / between(1.1, 2.2), beside), chance.scale(3, 12)), plain
    length, width, corner = {
        "card": (between(30, 100), between(20, 60), between(0, 4)),
        "phone": (between(55, 80), between(28, 40), between(5, 13)),
        "pen": (between(45, 80), between(3, 7), 3),
        "marker": (between(22, 45), between(22, 45), between(0, 8)),
    }[kind]
    beyond = np.hypot(
        *(np.maximum(abs(axis) - half + corner, 0) for axis, half in ((along, length), (beside, width)))
    )
    outline = step(corner + edge / 2 - beyond, edge)
    if kind == "pen" or chance.happens(0.4 * (kind != "marker")):
        return outline, plain
    ink = step(chance.blotches(along.shape, chance.scale(2.5, 14)) - between(-0.3, 1.2), 0.3)
    margin = step(np.minimum(length - abs(along), width - abs(beside)) - between(0, 9), edge)
    return outline, 1 - between(0.15, 0.9) * ink * margin

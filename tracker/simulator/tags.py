"""Printed tags that lie face down."""

import cmath
from typing import NamedTuple

import cv2
import numpy as np

from tracker.simulator.canvas import PITCH_MM, Box, Canvas
from tracker.types import Array

CELL_PX = 6  # of the picture that it is drawn from
STEP_MM = 2  # between the moments of a smear


class Carrier(NamedTuple):
    """What a tag is stuck on."""

    rim: float = 1  # of paper round the black square, in cells, up to 1
    radius: float = 0  # of a puck's or a model's base, in sides of the black square
    tone: float = 1  # of that base, from the ink's at 0 to the paper's at 1


PAPER_ALONE = Carrier()


class Tag(NamedTuple):
    """The light of paper and ink is against a usual fingertip's."""

    cells: tuple[tuple[bool, ...], ...]  # as printed. White is true
    size_mm: float
    centre: complex
    radians: float
    smear: complex  # how far it moves during the exposure
    paper: float
    ink: float
    carrier: Carrier

    def box_on(self, canvas: Canvas) -> Box:
        return canvas.around(
            self.centre - self.smear / 2,
            self.centre + self.smear / 2,
            self.size_mm * max(self.carrier.radius, 1) + PITCH_MM,
        )

    def look(self, canvas: Canvas, box: Box) -> tuple[Array, Array]:
        """Return its light, and how much of what is above it it hides."""
        face = self._face()
        per_mm, middle = CELL_PX * len(self.cells) / self.size_mm, (len(face) - 1) / 2
        moments, looks = 1 + int(abs(self.smear) / STEP_MM), []
        for n in range(moments):
            centre = self.centre + self.smear * ((n + 0.5) / moments - 0.5)
            along, beside = canvas.turned(centre, cmath.rect(1, self.radians), box)
            x, y = (np.float32(middle) + each * np.float32(per_mm) for each in (-along, beside))
            looks.append(cv2.remap(face, x, y, cv2.INTER_LINEAR))
        look = np.mean(looks, axis=0)
        return look[..., 0], look[..., 1]

    def _face(self) -> Array:
        (rim, radius, tone), side_px = self.carrier, CELL_PX * len(self.cells)
        rim_px, room_px = round(rim * CELL_PX), max(round((radius - 0.5) * side_px), CELL_PX)
        white = np.pad(np.kron(self.cells, np.ones((CELL_PX, CELL_PX))), rim_px, constant_values=1)
        is_paper = np.pad(np.ones(white.shape), room_px - rim_px)
        is_base = np.hypot(*(np.indices(is_paper.shape) - (len(is_paper) - 1) / 2)) < radius * side_px
        tones, outline = (
            np.where(is_paper, np.pad(white, room_px - rim_px), tone),
            np.maximum(is_paper, is_base),
        )
        return np.dstack([outline * (self.ink + tones * (self.paper - self.ink)), outline]).astype(np.float32)

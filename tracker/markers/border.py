"""Finding a tag of a known size by its black border, where it is too faint or too small to have a contour."""

import cv2
import numpy as np

from tracker.markers.prints import Pose
from tracker.markers.rectifier import square_mm
from tracker.types import Array

PX_PER_CELL = 3
TURNS = np.exp(0.5j * np.pi * np.arange(10) / 10)  # a corner cell is then under a third of a cell out
EDGE = np.array([1, 2, 1, -1, -2, -1], np.float32) / 4  # a cell of paper, less a cell of ink


class BorderFilter:
    """A matched filter. Its answer is that of the weakest side, so a glare or a straight edge gives none."""

    def __init__(self, cells: int, patch_px: int, size_px: float) -> None:
        """It takes square patches with this side, in which a tag has this size."""
        self._side_px = cells * PX_PER_CELL
        self._step_px = size_px / self._side_px
        self._width = int(patch_px / self._step_px)
        self._offsets_px = TURNS[:, None, None] * square_mm(self._width, self._step_px)
        places_px = np.vstack(list(-self._offsets_px.conj())) + (patch_px - 1) / 2 * (1 + 1j)
        x_px, y_px = places_px.real.astype(np.float32), places_px.imag.astype(np.float32)
        self._map = cv2.convertMaps(x_px, y_px, cv2.CV_16SC2)

    def likeliest(self, patch: Array) -> Pose:
        """Its centre is in the patch's pixels from its middle, along the surface's axes."""
        turned = cv2.remap(patch, *self._map, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        side, width, rim = self._side_px, self._width, PX_PER_CELL
        down, across = (
            cv2.filter2D(cv2.blur(turned, box, anchor=(0, 0)), cv2.CV_16S, kernel).reshape(-1, width, width)
            for box, kernel in (((side, 1), EDGE[:, None]), ((1, side), EDGE[None]))
        )
        first, last = slice(rim, width - rim - side), slice(rim + side, width - rim)
        sides = down[:, first, first], -down[:, last, first], across[:, first, first], -across[:, first, last]
        answer = 4 * np.minimum.reduce(sides) + sum(sides)
        turn, top, left = np.unravel_index(answer.argmax(), answer.shape)
        square_px = self._offsets_px[turn, rim + top :, rim + left :][:side, :side]
        return Pose(complex(square_px.mean()), complex(TURNS[turn]))

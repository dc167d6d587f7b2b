"""The tests that a lit patch must pass to start a touch."""

import operator

import cv2
import numpy as np

from tracker.detect.binarize.contract import Patches
from tracker.detect.binarize.layout import Layout
from tracker.types import Array

SPOKES = 16
EDGE_SHARE = 0.22  # a tip falls off in its flattest direction by this share of its steepest; a rim does not
GLOW_SHARE = 0.08  # and by this share of its whole brightness; a knuckle in the glow of a hand does not
BROAD_SPOKES = 5  # a finger joins its hand by a narrower neck than this; the corner of a book does not
SHAKE_SHARE = 0.3  # of the background's own contrast: what a shaken camera or a change of gain leaves
OWN_SHARE = 0.4  # of the response must be in the frame itself, and not be a hole in the background


class ShapeTests:
    """Compares a patch's middle with two rings around it."""

    def __init__(self, layout: Layout) -> None:
        self._reach, side = layout.reach, 2 * layout.radius + 1
        self._middle = side * side // 2
        spokes = np.exp(2j * np.pi * np.arange(SPOKES) / SPOKES) * [[layout.reach], [layout.radius]]
        self._inner, self._outer = self._middle + (spokes.imag.round() * side + spokes.real.round()).astype(
            int
        )

    def is_broad(self, patches: Patches, patch: int, response: int) -> bool:
        difference = patches.difference[patch]
        top = int(difference[self._middle])
        if response < EDGE_SHARE * (top - min(difference[self._inner].tolist())):
            return True
        if response < GLOW_SHARE * top:
            return True
        level = (difference[self._outer] > top - response // 4).tobytes()
        return b"\1" * BROAD_SPOKES in level + level

    def is_hole(self, patches: Patches, patch: int, response: int) -> bool:
        frame = patches.difference[patch] + patches.background[patch]
        ring = frame[self._inner].tolist()
        opposites = max(map(operator.add, ring, ring[SPOKES // 2 :]))
        return bool(frame[self._middle] - opposites / 2 < OWN_SHARE * response)

    def is_scenery(self, patches: Patches, patch: int, response: int) -> bool:
        background = patches.background[patch]
        around = [*background[self._inner].tolist(), int(background[self._middle])]
        return bool(response < SHAKE_SHARE * (max(around) - min(around)))

    def outline(self, patches: Patches, patch: int) -> Array:
        """Trace the core of a tip, where it responds at half height or more. Points are from its peak."""
        reach = self._reach
        response = patches.response[patch].reshape(2 * reach + 1, -1)
        mask = (response > response[reach, reach] // 2).view(np.uint8)
        contours = cv2.findContours(
            mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE, offset=(-reach, -reach)
        )[0]
        return np.asarray(max(contours, key=lambda contour: cv2.pointPolygonTest(contour, (0, 0), False)))

    def core_px(self, patches: Patches, patch: int) -> tuple[float, float]:
        """Return the width and the length of a tip's core."""
        width, length = sorted(cv2.minAreaRect(self.outline(patches, patch))[1])
        return width + 1, length + 1  # a contour runs through the centres of its pixels

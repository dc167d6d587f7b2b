"""Placing a fingertip that touches another.

A neighbour's light pushes the response away from itself, by up to a millimetre. But a fingertip
looks the same turned half round, so its far side tells how much of the light between them is its own.
"""

import cv2
import numpy as np

from tracker.detect.binarize.layout import Layout
from tracker.types import Array

LIGHT_REACHES = 1.5  # a fingertip's light ends this far from its centre
MIRROR = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


class NeighbourRemover:
    """Takes a neighbour's light out of a patch."""

    def __init__(self, layout: Layout) -> None:
        self._reach, self._side = layout.reach, 2 * layout.radius + 1
        steps = np.arange(self._side)
        self._points = steps + 1j * steps[:, None]
        reach, diagonal = layout.reach, layout.diagonal
        self._band_pass = np.zeros((2 * reach + 1, 2 * reach + 1), np.float32)
        for x, y in ((reach, 0), (0, reach), (diagonal, diagonal), (diagonal, -diagonal)):
            self._band_pass[reach + y, reach + x] = self._band_pass[reach - y, reach - x] = -1 / 8
        self._band_pass[reach, reach] = 1

    def response(self, ours: Array, theirs: Array, in_ours: complex, in_theirs: complex) -> Array:
        """Return the response in our patch without the neighbour, given its centre in both patches."""
        side, reach = self._side, self._reach
        ours, theirs = (patch.reshape(side, side).astype(np.float32) for patch in (ours, theirs))
        pivot = in_ours + in_theirs
        turn = np.array([[-1, 0, pivot.real], [0, -1, pivot.imag]])
        turned = cv2.warpAffine(theirs, turn, (side, side), flags=MIRROR, borderMode=cv2.BORDER_REPLICATE)
        symmetric, distance = np.minimum(turned, ours), abs(self._points - in_ours) / reach
        inside = distance < LIGHT_REACHES
        glow = np.median(symmetric[~inside & (distance < 2)])
        alone = ours - np.maximum(symmetric - glow, 0) * inside
        return np.ravel(cv2.filter2D(alone, -1, self._band_pass)[reach:-reach, reach:-reach])

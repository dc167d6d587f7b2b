"""Under a printed tag no peak is sought, and the background follows the light of the whole picture."""

from functools import cached_property

import cv2
import numpy as np

from tracker.detect.binarize.layout import NEVER, Layout
from tracker.detect.binarize.memory import HOLD
from tracker.support.statistics import median
from tracker.types import Array


class Cover:
    """What these tags hide of the working picture."""

    def __init__(self, layout: Layout, tags_px: Array | None) -> None:
        self._layout, self._tags_px = layout, tags_px

    def over(self, thresholds: Array) -> Array:
        """Return this plane with the tags out of reach. Their peaks would cost time, and flood the list."""
        if self._tags_px is None:
            return thresholds
        plane, corner = thresholds.copy(), self._layout.corner
        for each in self._tags_px - np.array([corner.real, corner.imag], np.int32):
            cv2.fillConvexPoly(plane, each, NEVER)
        return plane

    @cached_property
    def free(self) -> Array:
        """Whether each probe lies well beside them."""
        layout, covered = self._layout, np.zeros(self._layout.probe_shape, np.uint8)
        if self._tags_px is not None:
            corners = np.rint((self._tags_px - (layout.left, layout.top)) / layout.radius).astype(np.int32)
            for each in corners:
                cv2.fillConvexPoly(covered, each, 1)
        return np.asarray(cv2.dilate(covered, None) == 0)

    def holds(self, probes: Array, untouched: Array) -> Array:
        """Return a HOLD at every second probe each way. Each reaches to the next probes."""
        layout, (rows, columns) = self._layout, np.nonzero(~self.free[1::2, 1::2])
        holds = np.zeros(len(rows), HOLD)
        holds["x"], holds["y"] = ((2 * each + 1) * layout.radius + layout.margin for each in (columns, rows))
        if self.free.any():
            levels = probes[1][self.free]
            holds["level"] = median(levels)
            holds["light"] = median(levels + (probes[2] - untouched)[self.free])
        return holds

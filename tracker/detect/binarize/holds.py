"""Under a finger the background follows its surroundings, so that it is still right at the lift."""

from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np

from tracker.detect.binarize.contract import HOLD
from tracker.detect.binarize.layout import MAX_PEAKS, Layout
from tracker.types import Array


class Holds:
    """Makes one camera's. `untouched` is the background at the probes, before any present touch."""

    def __init__(self, layout: Layout) -> None:
        self._origin, self._radius, self._margin = layout.origin, layout.radius, layout.margin
        self._width, self._height = layout.width, layout.height
        self.untouched = np.zeros(layout.probe_shape, np.int16)
        self._untouched: Any = self.untouched.data

    def at(self, centres_px: Sequence[complex], probes: Array, absorb: bool = False) -> Array:
        """Return a HOLD for each centre."""
        self._probes: Any = probes.data
        fields: list[int] = []
        for centre_px in centres_px[:MAX_PEAKS]:
            x = _within(round(centre_px.real - self._origin.real), self._width)
            y = _within(round(centre_px.imag - self._origin.imag), self._height)
            level, light = self._surroundings(y // self._radius, x // self._radius)
            fields += x + self._margin, y + self._margin, level, light, absorb
        return np.frombuffer(array("i", fields), HOLD)

    def _surroundings(self, top: Any, left: Any) -> tuple[int, int]:
        """Return the median level and light of the twelve probes around the four from this one on."""
        levels, lights = [], []
        for down in range(-1, 3):
            for across in range(-1, 3):
                if down in (-1, 2) or across in (-1, 2):
                    row = _within(top + down, self._probes.shape[1])
                    column = _within(left + across, self._probes.shape[2])
                    levels.append(level := self._probes[1, row, column])
                    lights.append(level + self._probes[2, row, column] - self._untouched[row, column])
        levels.sort()
        lights.sort()
        return (levels[5] + levels[6]) // 2, (lights[5] + lights[6]) // 2


def _within(index: Any, count: Any) -> Any:
    return min(max(index, 0), count - 1)

"""Under a finger the background follows its surroundings, so that it is still right at the lift."""

import functools
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from tracker.detect.binarize.layout import MAX_PEAKS, Layout
from tracker.detect.binarize.memory import HOLD
from tracker.types import Array

# The twelve probes around the four that are nearest to a place, from the first of those.
DOWN, ACROSS = np.argwhere(np.pad(np.zeros((2, 2)), 1, constant_values=1)).T - 1


def holds_at(centres_px: Sequence[complex], layout: Layout, probes: Array, untouched: Array) -> Array:
    """Return a HOLD for each centre. `untouched` is the background at the probes, before any touch."""
    holds, levels = [], probes[1].ravel().data
    lights = (probes[1] + (probes[2] - untouched)).ravel().data
    for centre_px in centres_px[:MAX_PEAKS]:
        x = min(max(round(centre_px.real) - layout.left, 0), layout.width - 1)
        y = min(max(round(centre_px.imag) - layout.top, 0), layout.height - 1)
        around = _surroundings(y // layout.radius, x // layout.radius, layout.probe_shape)
        level, light = sum(sorted(around(levels))[5:7]) // 2, sum(sorted(around(lights))[5:7]) // 2  # medians
        holds.append((x + layout.margin, y + layout.margin, level, light, False))
    return np.array(holds, HOLD)


@functools.lru_cache(4096)
def _surroundings(row: int, column: int, shape: tuple[int, int]) -> Callable[[Any], tuple[int, ...]]:
    return itemgetter(*np.ravel_multi_index((row + DOWN, column + ACROSS), shape, "clip").tolist())

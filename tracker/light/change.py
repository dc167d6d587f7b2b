"""How a picture's light compares with its background's, told from the probes."""

import numpy as np

from tracker.data.pictures import DifferenceGrid, Light
from tracker.support.statistics import median
from tracker.types import FLICKER, JUMP_GREY, WHITE_GREY, Array

BLIND = 4  # times less light: a finger is then fainter than its lightest touch


def compare_light(grid: DifferenceGrid, dark: bool) -> Light:
    if grid.unrest_grey < 2 / 3 * JUMP_GREY:  # the usual case, and much quicker to tell
        return "steady"
    (usual, now), white = _lights(grid, dark), WHITE_GREY * grid.per_grey
    if np.mean(np.abs(grid.levels) > np.maximum(FLICKER * usual, JUMP_GREY * grid.per_grey)) <= 2 / 3:
        return "steady"
    if np.mean((now > white) | (now < usual // BLIND)) > 1 / 2:
        return "blinding"
    if np.mean((usual > white) | (usual < now // BLIND)) > 1 / 2:  # the background was learnt blind
        return "misleading"
    return "changed"


def brightening(grid: DifferenceGrid, dark: bool) -> float:
    """Return by what share the picture has more light than its background."""
    usual, now = map(median, _lights(grid, dark))
    return (now - usual) / max(usual, 1e-6)


def _lights(grid: DifferenceGrid, dark: bool) -> list[Array]:
    """Return the background's, and the frame's."""
    both = grid.background, grid.background + grid.levels
    return [255 * grid.per_grey - each if dark else each for each in both]

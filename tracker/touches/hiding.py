"""Whether a camera has lost sight of a touch's place, and not the finger its contact. Four probes tell."""

from tracker.data.conditions import CameraState, Condition
from tracker.data.pictures import DifferenceGrid
from tracker.support.statistics import median
from tracker.touches.scores import DIMMED
from tracker.touches.sighting import Sighting
from tracker.types import JUMP_GREY, Array

SHADE = 0.5  # a sleeve leaves less of the light than this, and a hand's shadow does not come so suddenly


def is_hidden(last: Sighting, is_gone: bool, grid: DifferenceGrid, condition: Condition) -> bool:
    """For a touch whose contact has gone, or no longer looks like a finger."""
    if condition.state is CameraState.BLIND or condition.resumed:
        return True
    centre_px = last.contact.candidate.centre_px
    levels, before = levels_around(grid, centre_px), levels_around(last.grid, centre_px)
    # A lift takes away only the finger's own light. A sleeve takes the surface's too.
    for level, earlier, empty in zip(levels, before, _around(grid.background, grid, centre_px), strict=True):
        if empty + level + JUMP_GREY * SHADE < SHADE * (empty + min(earlier, 0)):
            return True
    # Under a palm, there is as much light all round as the finger had.
    around = min(levels) - median(grid.levels) / grid.per_grey
    return is_gone and around > DIMMED * max(last.firm_height, last.strength)


def levels_around(grid: DifferenceGrid, point_px: complex) -> list[float]:
    return _around(grid.levels, grid, point_px)


def _around(probes: Array, grid: DifferenceGrid, point_px: complex) -> list[float]:
    point, (rows, columns) = (point_px - grid.origin_px) / grid.spacing_px, probes.shape
    row, column = min(max(int(point.imag), 0), rows - 1), min(max(int(point.real), 0), columns - 1)
    return [each / grid.per_grey for each in probes[row : row + 2, column : column + 2].ravel().tolist()]

"""The light around a place where a finger was, by the four nearest probes."""

from tracker.data.pictures import DifferenceGrid
from tracker.support.statistics import median
from tracker.touches.scores import DIMMED
from tracker.types import JUMP_GREY, Array

SHADE = 0.5  # a sleeve leaves less of the light than this, and a hand's shadow does not come so suddenly


def levels_around(grid: DifferenceGrid, point_px: complex) -> list[float]:
    return _around(grid.levels, grid, point_px)


def has_fallen_into_shade(now: DifferenceGrid, before: DifferenceGrid, point_px: complex) -> bool:
    """A lift takes away only the finger's own light. What hides it takes the surface's too."""
    probes = (
        levels_around(now, point_px),
        levels_around(before, point_px),
        _around(now.background, now, point_px),
    )
    return any(
        empty + level + JUMP_GREY * SHADE < SHADE * (empty + min(earlier, 0))
        for level, earlier, empty in zip(*probes, strict=True)
    )


def is_covered(grid: DifferenceGrid, point_px: complex, height_grey: float) -> bool:
    """A lift takes the finger's light away. Under a palm, there is as much all round."""
    return min(levels_around(grid, point_px)) - median(grid.levels) / grid.per_grey > DIMMED * height_grey


def _around(probes: Array, grid: DifferenceGrid, point_px: complex) -> list[float]:
    point = (point_px - grid.origin_px) / grid.spacing_px
    row, column = (
        min(max(int(each), 0), side - 1)
        for each, side in zip((point.imag, point.real), probes.shape, strict=True)
    )
    return [each / grid.per_grey for each in probes[row : row + 2, column : column + 2].ravel().tolist()]

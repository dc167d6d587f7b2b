"""Broad patches of light: palms, and things. One explains the light where it lay, for a moment after."""

from collections import deque

from tracker.data.fingers import Candidate
from tracker.data.pictures import DifferenceGrid
from tracker.support.statistics import median
from tracker.touches.hiding import levels_around

MEMORY_S, STEP_S = 0.6, 0.09  # a palm takes so long to peel off


class Patches:
    """One camera's last few grids of probes. They are read only for a contact that is new."""

    def __init__(self) -> None:
        self._grids: deque[tuple[float, DifferenceGrid]] = deque(maxlen=round(MEMORY_S / STEP_S))

    def remember(self, t: float, grid: DifferenceGrid) -> None:
        if not self._grids or t - self._grids[-1][0] >= STEP_S:
            self._grids.append((t, grid))

    def covered(self, candidate: Candidate) -> float:
        """Return the most light that lately lay all round its place, against its own."""
        around = [(min(levels_around(grid, candidate.centre_px)), t, grid) for t, grid in self._grids]
        level, _, grid = max(around)
        return (level - median(grid.levels) / grid.per_grey) / max(candidate.height, candidate.strength)

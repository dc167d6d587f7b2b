"""The simulated table of a layout."""

import math

from tracker.errors import InputError
from tracker.simulator.table import Simulator
from tracker.tools.plan.layout import Layout

MOST_MM2, MOST_PX = 10e6, 15e6  # beyond these the simulator takes gigabytes


class PlannedTable(Simulator):
    """With no layout, it is the usual one. FTIR shows no tags, so a table for them is `diffuse`."""

    def __init__(self, layout: Layout | None, fps: float = 60, diffuse: bool = False) -> None:
        if not layout:
            super().__init__(fps=fps, diffuse=diffuse)
            return
        surface_mm, size, self._lenses = layout.needs.surface_mm, layout.needs.size, layout.lenses()
        if surface_mm.real * surface_mm.imag > MOST_MM2 or layout.cameras * math.prod(size) > MOST_PX:
            raise InputError("The simulator takes up to 10 square metres, and 15 million pixels in all.")
        super().__init__(
            surface_mm.real, surface_mm.imag, cameras=layout.cameras, size=size, fps=fps, diffuse=diffuse
        )

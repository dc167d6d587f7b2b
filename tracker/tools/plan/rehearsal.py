"""Calibrating a layout in the simulator, and tracking the demo's gestures on it."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from tracker.calibration.file import rig_of
from tracker.calibration.plan import whole_pass
from tracker.calibration.targets import Grid
from tracker.config import Config, Surface
from tracker.detect.binarize.native import NativeBackend
from tracker.pipeline import Pipeline
from tracker.setup.guide.session import calibrate_recorded
from tracker.simulator.gestures import GESTURES, error_mm, touch_targets
from tracker.simulator.table import Simulator
from tracker.tools.plan.layout import Layout
from tracker.types import FrameSet

Progress = Callable[[Iterable[FrameSet], int, str], Iterable[FrameSet]]


class Rehearsal(NamedTuple):
    """How it went."""

    held_out_mm: float  # of the worst camera's calibration
    presses: int
    touches: int
    median_mm: float
    p99_mm: float


class _PlannedTable(Simulator):
    """An FTIR table with a layout's cameras."""

    def __init__(self, layout: Layout, fps: float) -> None:
        self._lenses, surface_mm = layout.lenses(), layout.needs.surface_mm
        super().__init__(
            surface_mm.real, surface_mm.imag, cameras=layout.cameras, size=layout.needs.size, fps=fps
        )

    def film(self, progress: Progress, doing: str) -> Iterable[FrameSet]:
        frame_sets = (FrameSet(frames, [t] * len(frames)) for frames, t in self.shots())
        return progress(frame_sets, round(self.seconds * self.fps), doing)


def grid_for(layout: Layout) -> Grid:
    """Each camera sees 5 x 5 targets, and shares a line of them with each neighbour."""
    return Grid(4 * layout.columns + 1, 4 * layout.rows + 1)


def rehearse(layout: Layout, progress: Progress) -> Rehearsal:
    table, grid, backend = _PlannedTable(layout, fps=20), grid_for(layout), NativeBackend()
    config = Config(surface=Surface(width_mm=table.width_mm, height_mm=table.height_mm))
    touch_targets(table, grid)
    presses = table.film(progress, "Calibrating")
    calibration = calibrate_recorded(presses, whole_pass(config, grid, layout.cameras), backend).calibration

    table, pipeline = _PlannedTable(layout, fps=60), Pipeline(rig_of(config, calibration), backend)
    for gesture in GESTURES.values():
        gesture(table)
    ids, errors_mm = set(), []
    for frame_set in table.film(progress, "Tracking"):
        touches, t = pipeline.process(frame_set).touches, frame_set.times[0]
        ids |= {each.id for each in touches}
        if set(table.fingers(t - 3 / table.fps)) <= set(table.fingers(t)):  # a lift takes two frames to show
            errors_mm += [mm for each in touches if (mm := error_mm(table, each, t)) is not None]
    held_out_mm = max(each.error_mm for each in calibration.cameras)
    return Rehearsal(
        held_out_mm, len(table.strokes), len(ids), *np.percentile(errors_mm or [0], (50, 99)).tolist()
    )

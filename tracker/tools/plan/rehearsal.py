"""Calibrating a layout in the simulator, and tracking the demo's gestures on it."""

import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from tracker.calibration.file import Calibration, rig_of
from tracker.calibration.plan import whole_pass
from tracker.calibration.targets import Grid
from tracker.config import Config
from tracker.detect.binarize.binarizer import Backend
from tracker.detect.binarize.native import NativeBackend
from tracker.pipeline import Pipeline
from tracker.setup.guide.session import calibrate_recorded
from tracker.simulator.gestures import error_mm, gestures_for, touch_targets
from tracker.simulator.table import Simulator
from tracker.tools.bench.workload import as_jpegs
from tracker.tools.plan.layout import Layout
from tracker.tools.plan.table import PlannedTable
from tracker.types import FrameSet

Progress = Callable[[Iterable[FrameSet], int, str], Iterable[FrameSet]]


class Rehearsal(NamedTuple):
    """How it went."""

    held_out_mm: float  # of the worst camera's calibration
    presses: int
    touches: int
    median_mm: float
    p99_mm: float
    pucks: int
    objects: int
    core_percent: int  # of this machine, for MJPG at 60 fps


def calibration_table(layout: Layout | None, diffuse: bool = False) -> Simulator:
    table = PlannedTable(layout, 20, diffuse)  # fingers at rest need no more frames
    touch_targets(table, layout.grid if layout else Grid())
    return table


def calibrated(layout: Layout | None, config: Config, backend: Backend, progress: Progress) -> Calibration:
    table = calibration_table(layout, diffuse=bool(layout and config.markers))
    plan = whole_pass(config, layout.grid if layout else Grid(), len(table.world.sensors))
    return calibrate_recorded(_film(table, progress, "Calibrating"), plan, backend).calibration


def rehearse(layout: Layout, config: Config, progress: Progress) -> Rehearsal:
    calibration = calibrated(layout, config, backend := NativeBackend(), progress)
    table, pipeline = (
        PlannedTable(layout, diffuse=bool(config.markers)),
        Pipeline(rig_of(config, calibration), backend),
    )
    for gesture in gestures_for(config.markers):
        gesture(table)
    clicks, objects, errors_mm, spent_s = 0, 0, [], []
    for frames, times, *_ in _film(table, progress, "Tracking"):
        (jpegs,), t, start = as_jpegs([list(map(np.asarray, frames))]), times[0], time.perf_counter()
        trace = pipeline.process(FrameSet(jpegs, times))
        spent_s.append(time.perf_counter() - start)
        clicks += sum(each.state == "up" and not each.cancelled for each in trace.touches)
        objects += sum(each.state == "down" for each in trace.things.objects or ())
        if set(table.fingers(t - 3 / table.fps)) <= set(table.fingers(t)):  # a lift takes two frames to show
            errors_mm += [mm for each in trace.touches if (mm := error_mm(table, each, t)) is not None]
    kinds = [each.kind for each in table.strokes]
    median_mm, p99_mm = np.percentile(errors_mm or [0], (50, 99)).tolist()
    return Rehearsal(
        max(each.error_mm for each in calibration.cameras),
        *(kinds.count("finger"), clicks, median_mm, p99_mm, kinds.count("tag"), objects),
        round(100 * table.fps * float(np.mean(spent_s[1:]))),  # the first frame makes the tables
    )


def _film(table: Simulator, progress: Progress, doing: str) -> Iterable[FrameSet]:
    frame_sets = (FrameSet(frames, [t] * len(frames)) for frames, t in table.shots())
    return progress(frame_sets, round(table.seconds * table.fps), doing)

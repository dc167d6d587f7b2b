"""Playing a take to the pipeline, and keeping every peak that it finds."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tracker.data.feedback import Checkpoint
from tracker.detect.binarize.native import NativeBackend
from tracker.geometry.rig import Rig
from tracker.geometry.view import View
from tracker.pipeline import AFRESH, Pipeline, Trace
from tracker.support.frames import nearest
from tracker.types import Array, FrameSet, Touch

PEAK = np.dtype(
    [("step", np.int32), ("camera", np.int32), ("t", np.float64), ("place_mm", np.complex64)]
    # `log_strength` counts from the calibrating finger's, if there was one.
    + [
        (name, np.float32)
        for name in ("width_mm", "log_strength", "log_pressure", "shape", "fingertip", "end")
    ]
)


class Seen(NamedTuple):
    """In a step, each camera has at most one picture."""

    times: Array  # of the steps
    peaks: Array  # of PEAK, on the surface
    shown: Array  # what the score was given for each, if that was asked for
    touches: list[tuple[float, list[Touch]]]  # of each frame set


class Watcher:
    """A pipeline that remembers."""

    def __init__(self, rig: Rig, explains: bool = False, start: Checkpoint = AFRESH) -> None:
        self.pipeline = Pipeline(rig, NativeBackend(), start, explains=explains)
        self._times, self._tables, self._shown = list[float](), [np.zeros(0, PEAK)], list[Array]()
        self._touches: list[tuple[float, list[Touch]]] = []
        self._cameras = set[int]()  # that have a picture in the last step

    def add(self, frame_set: FrameSet) -> Trace:
        trace, times = self.pipeline.process(frame_set), self._times
        self._touches.append((t := max(frame_set.times), trace.touches))
        if not times or (t > times[-1] and not self._cameras.isdisjoint(trace.detections)):
            times.append(t)
            self._cameras = set()
        self._cameras |= trace.detections.keys()
        for camera, detection in trace.detections.items():
            if len(found := detection.candidates):
                view = trace.decoded.pictures[camera].view
                table = _peaks(found, view, self.pipeline.rig.config.detection.finger_mm)
                table["step"], table["camera"], table["t"] = len(times) - 1, camera, frame_set.times[camera]
                self._tables.append(table[on := nearest(view.in_view, found["centre_px"])])
                self._shown += [] if detection.features is None else [detection.features[on]]
        return trace

    def seen(self) -> Seen:
        shown = np.concatenate(self._shown) if self._shown else np.zeros(0)
        return Seen(np.array(self._times), np.concatenate(self._tables), shown, self._touches)


def watch(rig: Rig, frame_sets: Iterable[FrameSet], explains: bool = False) -> Seen:
    watcher = Watcher(rig, explains)
    for frame_set in frame_sets:
        watcher.add(frame_set)
    return watcher.seen()


def _peaks(found: Array, view: View, finger_mm: float) -> Array:
    table = np.zeros(len(found), PEAK)
    usual = 0 if view.finger_grey is None else np.log(nearest(view.finger_grey, found["centre_px"]))
    table["place_mm"] = view.point_mm(found["centre_px"])
    table["width_mm"] = finger_mm * np.sqrt(8 * abs(found["spread"]))
    table["log_strength"] = np.log(found["strength"]) - usual
    table["log_pressure"] = found["log_pressure"] - usual
    table[["shape", "fingertip", "end"]] = found[["shape", "fingertip", "end"]]
    return table

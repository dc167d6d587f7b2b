"""Playing a take to the pipeline, and keeping every peak that it finds."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tracker.detect.binarize.native import NativeBackend
from tracker.geometry.rig import Rig
from tracker.pipeline import Pipeline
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


def watch(rig: Rig, frame_sets: Iterable[FrameSet], explains: bool = False) -> Seen:
    pipeline, finger_mm = (
        Pipeline(rig, NativeBackend(), explains=explains),
        rig.config.detection.finger_mm,
    )
    times, tables, shown, touches, cameras = list[float](), [np.zeros(0, PEAK)], [], [], set[int]()
    for frame_set in frame_sets:
        trace = pipeline.process(frame_set)
        touches.append((t := max(frame_set.times), trace.touches))
        if (not times or not cameras.isdisjoint(trace.detections)) and t > max(times[-1:], default=-1):
            times, cameras = [*times, t], set()
        cameras |= trace.detections.keys()
        for camera, detection in trace.detections.items():
            if not len(found := detection.candidates):
                continue
            view, table = trace.decoded.pictures[camera].view, np.zeros(len(found), PEAK)
            usual = 0 if view.finger_grey is None else np.log(nearest(view.finger_grey, found["centre_px"]))
            table["step"], table["camera"], table["t"] = len(times) - 1, camera, frame_set.times[camera]
            table["place_mm"], table["width_mm"] = (
                view.point_mm(found["centre_px"]),
                finger_mm * np.sqrt(8 * abs(found["spread"])),
            )
            table["log_strength"], table["log_pressure"] = (
                np.log(found["strength"]) - usual,
                found["log_pressure"] - usual,
            )
            table[["shape", "fingertip", "end"]] = found[["shape", "fingertip", "end"]]
            tables.append(table[on := nearest(view.in_view, found["centre_px"])])
            shown += [] if detection.features is None else [detection.features[on]]
    return Seen(
        np.array(times), np.concatenate(tables), np.concatenate(shown) if shown else np.zeros(0), touches
    )

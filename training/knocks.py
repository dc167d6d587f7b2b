"""What becomes of a knock to one camera of a simulated rig, while hands and light go on as they will."""

import math
from typing import Literal, NamedTuple

import cv2
import numpy as np

from tracker.detect.binarize.opencv import OpenCVBackend
from tracker.geometry.mapping import Mapping
from tracker.geometry.mount import Mount, encode_thumbnail, thumbnail_of
from tracker.geometry.rig import Rig
from tracker.pipeline import Pipeline
from tracker.types import Array, FrameSet
from training.random_rigs.random import Random
from training.random_rigs.scene import RandomScene

SIZE_MM = 560 + 420j  # what one camera sees of a table
KNOCK_S, WAIT_S = 7, 5
KEYFRAME_S = 2  # between them, a video codec keeps blocks that hardly change
RIGHT_MM = 2
LEVER_MM = 30  # from the joint of its mount to the lens

Outcome = Literal["corrected", "harmless", "reported", "missed", "made worse"]


class Knock(NamedTuple):
    """One rig's knock. Errors are the largest over that camera's part of the surface."""

    degrees: float
    before_mm: float
    after_mm: float
    outcome: Outcome
    false_correction: bool  # of a camera that had not moved
    false_alarm: bool


def knock(seed: int) -> Knock:
    """Every third rig has two cameras."""
    # A nudge is a knock too.
    stage = RandomScene(seed, KNOCK_S + WAIT_S, 1 + (seed % 3 == 0), (7,), SIZE_MM, without={"nudge"})
    config, chance, sensor = stage.config(), Random(seed + 1), stage.sensors[0]
    empties = zip(*(stage.empty_frames(t) for t in chance.numpy.uniform(0, 0.29, 12)), strict=True)
    mounts = [
        Mount(mapping=each.mapping, thumbnail=encode_thumbnail(thumbnail_of(np.mean(frames, axis=0))))
        for each, frames in zip(stage.sensors, empties, strict=True)
    ]
    pipeline, degrees = Pipeline(rig := Rig(config, mounts), OpenCVBackend()), chance.scale(0.2, 3)
    knocked, false_correction, false_alarm = _knocked(sensor.mapping, degrees, chance), False, False
    for t, frames, _ in stage.film():
        pipeline.process(FrameSet(frames, [t] * len(frames)))
        moved = {0} if sensor.mapping is knocked else set()
        false_correction |= bool(rig.corrections.keys() - moved)
        false_alarm |= any(moved.isdisjoint(each.cameras) for each in pipeline.watch.standing.concerns)
        for each in stage.sensors if t % KEYFRAME_S == 0 else ():
            each.send_keyframe()
        if t >= KNOCK_S and not moved:
            sensor.aim(knocked)
    before_mm, after_mm = (_error_mm(each, sensor.places_mm) for each in (mounts[0].mapping, rig.mapping(0)))
    reported = any(0 in each.cameras for each in pipeline.watch.standing.concerns)
    outcome: Outcome = "reported" if reported else "missed"
    if after_mm > before_mm + 1e-6:
        outcome = "made worse"
    elif after_mm < RIGHT_MM:
        outcome = "corrected" if 0 in rig.corrections else "harmless"
    return Knock(degrees, before_mm, after_mm, outcome, false_correction, false_alarm)


def _knocked(mapping: Mapping, degrees: float, chance: Random) -> Mapping:
    """Turn it about any axis. Its focal length, in half diagonals, is what a mapping leaves open."""
    axis, lens = chance.numpy.standard_normal(3), np.diag([1, 1, chance.between(0.9, 2)])
    turn = cv2.Rodrigues(axis / np.linalg.norm(axis) * math.radians(degrees))[0]
    travel = LEVER_MM * math.radians(degrees) * chance.direction()
    slide = np.array([[1, 0, travel.real], [0, 1, travel.imag], [0, 0, 1]])
    homography = slide @ mapping.homography @ np.linalg.inv(lens) @ turn @ lens
    return Mapping(size=mapping.size, lens=mapping.lens, homography=homography.tolist())


def _error_mm(mapping: Mapping, true_mm: Array) -> float:
    x_mm, y_mm = mapping.to_mm(*np.meshgrid(*(np.arange(side, dtype=float) for side in mapping.size)))
    on_surface = (np.minimum(true_mm.real, true_mm.imag) > 0) & (
        np.minimum((SIZE_MM - true_mm).real, (SIZE_MM - true_mm).imag) > 0
    )
    return float(abs(x_mm + 1j * y_mm - true_mm)[on_surface].max())

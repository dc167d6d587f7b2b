"""What becomes of a knock to one camera of a simulated rig, while hands and light go on as they will."""

import math
from typing import Literal, NamedTuple

import cv2
import numpy as np

from tracker.detect.binarize.native import NativeBackend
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

OF_THE_LIGHT = {"blinded", "crowded"}  # these faults say nothing of a camera's place

Outcome = Literal[
    "corrected",
    "corrected, and still reported",
    "harmless",
    "reported",
    "could not be watched, and said so before the knock",
    "missed",
    "made worse",
]


class Knock(NamedTuple):
    """One rig's knock. Errors are the largest over that camera's part of the surface."""

    degrees: float
    before_mm: float
    after_mm: float
    outcome: Outcome
    false_correction: bool  # of a camera that had not moved
    false_alarm: bool
    false_silence: bool  # it sent no touches for a while


def knock(seed: int) -> Knock:
    """Every third rig has two cameras."""
    # A nudge is a knock too.
    scene = RandomScene(
        seed, KNOCK_S + WAIT_S, 1 + (seed % 3 == 0), (7,), SIZE_MM, without={"nudge", "timing", "sleeve"}
    )
    config, random, sensor = scene.config(), Random(seed + 1), scene.sensors[0]
    empties = zip(*(scene.empty_frames(t) for t in random.numpy.uniform(0, 0.29, 12)), strict=True)
    mounts = [
        Mount(mapping=each.mapping, thumbnail=encode_thumbnail(thumbnail_of(np.mean(frames, axis=0))))
        for each, frames in zip(scene.sensors, empties, strict=True)
    ]
    pipeline, degrees = Pipeline(Rig(config, mounts), NativeBackend()), random.scale(0.2, 3)
    knocked, false_correction, false_alarm = _knocked(sensor.mapping, degrees, random), False, False
    unmarked, false_silence = set[int](), False
    for t, _, frames, _ in scene.film():
        rig, conditions, placements, _ = pipeline.process(FrameSet(frames, [t] * len(frames))).judgement
        moved = {0} if sensor.mapping is knocked else set()
        false_correction |= bool(rig.corrections.keys() - moved)
        false_silence |= any(each.is_silenced for n, each in enumerate(conditions) if n not in moved)
        faults = {(n, fault.kind) for n, each in enumerate(conditions) for fault in each.faults}
        faults = {(n, kind) for n, kind in faults if kind not in OF_THE_LIGHT}
        false_alarm |= any(n not in moved and kind != "unmarked" for n, kind in faults)
        # That a camera has too few marks is false too, if it is watched after all.
        unmarked |= {n for n, kind in faults if kind == "unmarked"} - moved
        false_alarm |= any(placements[n].watched for n in unmarked - moved)
        for each in scene.sensors if t % KEYFRAME_S == 0 else ():
            each.send_keyframe()
        if t >= KNOCK_S and not moved:
            sensor.aim(knocked)
    before_mm, after_mm = (_error_mm(each, sensor.places_mm) for each in (mounts[0].mapping, rig.mapping(0)))
    reported = any(n == 0 for n, _ in faults)
    outcome: Outcome = "reported" if reported else "missed"
    if after_mm > before_mm + 1e-6:
        outcome = "made worse"
    elif after_mm < RIGHT_MM and 0 in rig.corrections:
        outcome = "corrected, and still reported" if reported else "corrected"
    elif reported and 0 in unmarked:
        outcome = "could not be watched, and said so before the knock"
    elif after_mm < RIGHT_MM:
        outcome = "harmless"
    return Knock(degrees, before_mm, after_mm, outcome, false_correction, false_alarm, false_silence)


def _knocked(mapping: Mapping, degrees: float, random: Random) -> Mapping:
    """Turn it about any axis. Its focal length, in half diagonals, is what a mapping leaves open."""
    axis, lens = random.numpy.standard_normal(3), np.diag([1, 1, random.between(0.9, 2)])
    turn = cv2.Rodrigues(axis / np.linalg.norm(axis) * math.radians(degrees))[0]
    travel = LEVER_MM * math.radians(degrees) * random.direction()
    slide = np.array([[1, 0, travel.real], [0, 1, travel.imag], [0, 0, 1]])
    homography = slide @ mapping.homography @ np.linalg.inv(lens) @ turn @ lens
    return Mapping(size=mapping.size, lens=mapping.lens, homography=homography.tolist())


def _error_mm(mapping: Mapping, true_mm: Array) -> float:
    x_mm, y_mm = mapping.to_mm(*np.meshgrid(*(np.arange(side, dtype=float) for side in mapping.size)))
    on_surface = (np.minimum(true_mm.real, true_mm.imag) > 0) & (
        np.minimum((SIZE_MM - true_mm).real, (SIZE_MM - true_mm).imag) > 0
    )
    return float(abs(x_mm + 1j * y_mm - true_mm)[on_surface].max())

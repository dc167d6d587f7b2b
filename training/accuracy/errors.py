"""A tracker's touches, set against the script that was filmed."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tracker import Touch
from tracker.simulator.script import Script, Stroke

REACH_MM = 12  # a touch stands for a finger that is this near
SETTLE_S = 0.1  # a finger is at rest once it has not moved for this long
PATH_STEP_S = 1e-4  # 0.2 mm at the highest speed


class Errors(NamedTuple):
    """Of one scene. A distance is NaN if nothing in the scene measures it."""

    rest_mm: float  # this and the next are 95th percentiles of the distance from the finger
    moving_mm: float
    worst_mm: float  # from the finger's path, which includes the frame of its lift
    touches: int
    misses: int
    ghosts: int
    breaks: int  # fingers that change their id, or are cancelled


def errors_of(script: Script, frames: Iterable[tuple[float, list[Touch]]]) -> Errors:
    """Each id is set against the one finger that it began on, so a swap shows as a large error."""
    lives: dict[int, list[tuple[float, complex]]] = defaultdict(list)
    cancelled = set()
    for t, touches in frames:
        for touch in touches:
            lives[touch.id].append((t, complex(touch.x * script.width_mm, touch.y * script.height_mm)))
            cancelled |= {touch.id} if touch.cancelled else set()
    ids: dict[Stroke, list[int]] = {stroke: [] for stroke in script.strokes if stroke.kind == "finger"}
    rest, moving, off_path, ghosts = list[float](), list[float](), list[float](), 0
    for id_, life in lives.items():
        if not (finger := _finger_at(script, *life[0])):
            ghosts += 1
            continue
        ids[finger].append(id_)
        path = np.array([_place(finger, t) for t in np.arange(finger.start, finger.end, PATH_STEP_S)])
        for t, place in life:
            off_path.append(abs(path - place).min())
            if t < finger.end:
                still = all(_place(finger, t - share * SETTLE_S) == _place(finger, t) for share in (0.5, 1))
                (rest if still else moving).append(abs(_place(finger, t) - place))
    rest_mm, moving_mm = (float(np.percentile(each, 95)) if each else math.nan for each in (rest, moving))
    misses = sum(not each for each in ids.values())
    breaks = sum(len(each) > 1 or not cancelled.isdisjoint(each) for each in ids.values())
    return Errors(rest_mm, moving_mm, max(off_path, default=math.nan), len(ids), misses, ghosts, breaks)


def _finger_at(script: Script, t: float, place: complex) -> Stroke | None:
    near = [each for each in script.fingers(t) if abs(_place(each, t) - place) < REACH_MM]
    return min(near, key=lambda each: abs(_place(each, t) - place), default=None)


def _place(finger: Stroke, t: float) -> complex:
    return complex(*finger.position(t))

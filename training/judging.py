"""How the whole tracker does on one simulated rig."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from tracker.detect.binarize.opencv import OpenCVBackend
from tracker.detect.contours.scorer import Scorer
from tracker.geometry.mount import Mount
from tracker.geometry.rig import Rig
from tracker.pipeline import Pipeline
from tracker.types import Array, FrameSet
from training.calibrating import calibrated_mounts
from training.random_rigs.movement import Movement, Press
from training.random_rigs.scene import SIZE_MM, RandomScene

REACH_MM = 12  # a touch stands for a finger that is this near
GRACE_S = 0.07  # before a finger lands and after it lifts, and a frame more
EDGE_MM = 6  # a finger that comes nearer to the surface's edge may be missed or broken
LEARNING_S = 0.3  # so may one that is down while the background is first learnt


class Verdict(NamedTuple):
    """The counts of one rig."""

    lighting: str
    calibrated: bool
    disturbed: bool  # by stray light or a fault of the camera
    touches: int
    misses: int
    ghosts: int
    breaks: int  # a finger that changes its id, shares one, or is cancelled; or a palm that is not cancelled


def judge(seed: int, seconds: float, scorer: Scorer | None = None) -> Verdict:
    """Every third rig has two cameras, and every fourth knows nothing of its fingers."""
    scene, backend = RandomScene(seed, seconds, cameras=1 + (seed % 3 == 0)), OpenCVBackend(scorer=scorer)
    config, mounts = scene.config(), [Mount(mapping=each.mapping) for each in scene.sensors]
    pipeline = Pipeline(
        Rig(config, calibrated_mounts(scene, config, backend.scorer) if seed % 4 else mounts), backend
    )
    presses = [(movement, press) for movement in scene.movements for press in movement.presses]
    grace_s, explained, endings = GRACE_S + 1 / scene.fps, defaultdict(list), dict[int, bool]()
    votes: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))  # by id, then by press
    for t, frames, _ in scene.film():
        touches = pipeline.process(FrameSet(frames, [t] * len(frames))).touches
        endings |= {touch.id: touch.cancelled for touch in touches if touch.state == "up"}
        touches = [touch for touch in touches if touch.state != "up"]
        live = [
            (movement, press)
            for movement, press in presses
            if press.start - grace_s < t < press.end + grace_s
        ]
        places_mm = np.array([complex(touch.x * SIZE_MM.real, touch.y * SIZE_MM.imag) for touch in touches])
        apart = np.reshape([_apart(*each, t, places_mm) for each in live], (len(live), len(touches)))
        pairs = {
            c: live[r][1]
            for r, c in zip(*linear_sum_assignment(np.minimum(apart, 1)), strict=True)
            if apart[r, c] < 1
        }
        for column, touch in enumerate(touches):
            explained[touch.id].append(column in pairs)
            if (press := pairs.get(column)) and press.start <= t < press.end:
                votes[touch.id][press.id] += 1

    counted = [(movement, press) for movement, press in presses if _is_fair(movement, press, seconds)]
    misses, breaks, used = 0, 0, set[int]()
    for movement, press in counted:
        ids = {
            id_ for id_, frames in votes.items() if frames.get(press.id, 0) >= min(2, max(frames.values()))
        }
        misses += not ids
        wrongly_ended = any(endings.get(id_) == (movement.kind != "spread") for id_ in ids)
        breaks += len(ids) > 1 or bool(ids & used) or wrongly_ended
        used |= ids
    ghosts = sum(2 * sum(frames) < len(frames) for frames in explained.values())
    return Verdict(
        scene.lighting, bool(seed % 4), bool(scene.disturbances), len(counted), misses, ghosts, breaks
    )


def _apart(movement: Movement, press: Press, t: float, places_mm: Array) -> Array:
    """In reaches. A lifted finger's touch may wait where it was last seen."""
    moments = np.linspace(press.end - 0.04, t, 6) if t > press.end else [t]
    path = np.array([movement.tip(press.finger, moment) for moment in moments])
    reach_mm = REACH_MM + movement.half_axes(press, t)[0] - press.half_axes[0]
    return np.asarray(
        abs(path[:, None] - places_mm).min(axis=0) / reach_mm + 0.2 * (not press.start <= t < press.end)
    )


def _is_fair(movement: Movement, press: Press, seconds: float) -> bool:
    path = np.array([movement.tip(press.finger, t) for t in np.linspace(press.start, press.end, 20)])
    inside = min(path.real.min(), path.imag.min(), (SIZE_MM - path).real.min(), (SIZE_MM - path).imag.min())
    return inside > EDGE_MM and press.start > LEARNING_S and press.end < seconds - 0.15

"""How the whole tracker does on one simulated rig."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from tracker.detect.binarize.native import NativeBackend
from tracker.geometry.mount import Mount
from tracker.geometry.rig import Rig, Taught
from tracker.pipeline import Pipeline
from tracker.types import Array, FrameSet, Touch
from training.calibrating import calibrated_mounts
from training.random_rigs.movement import Movement, Press
from training.random_rigs.scene import SIZE_MM, RandomScene

REACH_MM = 12  # a touch stands for a finger that is this near
GRACE_S = 0.07  # before a finger lands and after it lifts, and a frame more
EDGE_MM = 6  # a finger that comes nearer to the surface's edge may be missed or broken
LEARNING_S = 0.3  # so may one that is down while the background is first learnt


Kind = Literal["miss", "ghost", "break"]


class Fault(NamedTuple):
    """A break is a finger that changes its id, shares one or is cancelled, or a palm that is not."""

    kind: Kind
    t: float
    place_mm: complex


class Verdict(NamedTuple):
    """What became of one rig."""

    lighting: str
    contrast: float
    calibrated: bool
    disturbed: bool  # by stray light, a sleeve or a fault of the camera
    touches: int
    faults: list[Fault]
    delays: list[int]  # for each touch that was found, the frames that showed it before it went down
    lifts: list[int]  # and for each that was lifted, those without it before it went up


@dataclass
class Life:
    """One id."""

    t: float
    place_mm: complex
    last: tuple[float, complex]
    frames: int = 0
    explained: int = 0  # by a finger
    votes: Counter[int] = field(default_factory=Counter)  # its frames on each press
    cancelled: bool | None = None

    def stands_for(self, press: Press) -> bool:
        return self.votes[press.id] >= max(min(2, max(self.votes.values(), default=0)), 1)


def scene_of(seed: int, seconds: float, without: Collection[str] = ()) -> RandomScene:
    """Every third has two cameras."""
    return RandomScene(seed, seconds, cameras=1 + (seed % 3 == 0), without=without)


def rig_of(scene: RandomScene, seed: int) -> Rig:
    """Every fourth knows nothing of its fingers."""
    config = scene.config()
    return Rig(
        config,
        calibrated_mounts(scene, config)
        if seed % 4
        else [Mount(mapping=each.mapping) for each in scene.sensors],
    )


def judge(seed: int, seconds: float, taught: Taught | None = None) -> Verdict:
    scene = scene_of(seed, seconds)
    pipeline = Pipeline(replace(rig_of(scene, seed), taught=taught), NativeBackend())
    lives, times = dict[int, Life](), []
    for t, stamp, frames, _ in scene.film():
        _note(lives, pipeline.process(FrameSet(frames, [stamp] * len(frames))).touches, t, scene)
        times.append(t)

    faults = [
        Fault("ghost", each.t, each.place_mm) for each in lives.values() if 2 * each.explained < each.frames
    ]
    counted = [
        (one, press) for one in scene.movements for press in one.presses if _is_fair(one, press, scene)
    ]
    used, delays, lifts = set[int](), [], []
    for movement, press in counted:
        ids = [id_ for id_, life in lives.items() if life.stands_for(press)]
        if not ids:
            faults.append(Fault("miss", press.start, movement.tip(press.finger, press.start)))
            continue
        first = lives[ids[0]]
        if len(ids) > 1 or ids[0] in used or first.cancelled == (movement.kind != "spread"):
            faults.append(
                Fault(
                    "break",
                    *(
                        (press.start, movement.tip(press.finger, press.start))
                        if ids[0] in used
                        else first.last
                    ),
                )
            )
        delays.append(len({t for t in times if press.start + scene.exposure_s / 2 <= t < first.t}))
        if (last := lives[ids[-1]]).cancelled is False:
            lifts.append(len({t for t in times if press.end + scene.exposure_s / 2 <= t < last.last[0]}))
        used.update(ids)
    return Verdict(
        scene.lighting,
        scene.contrast,
        bool(seed % 4),
        bool(scene.disturbances),
        len(counted),
        faults,
        delays,
        lifts,
    )


def _note(lives: dict[int, Life], touches: list[Touch], t: float, scene: RandomScene) -> None:
    """Set one frame's touches against the presses."""
    for touch in touches:
        place_mm = complex(touch.x * SIZE_MM.real, touch.y * SIZE_MM.imag)
        life = lives.setdefault(touch.id, Life(t, place_mm, (t, place_mm)))
        life.last, life.cancelled = (t, place_mm), touch.cancelled if touch.state == "up" else None
    down, grace_s = [lives[touch.id] for touch in touches if touch.state != "up"], GRACE_S + 1 / scene.fps
    presses = [
        (movement, press)
        for movement in scene.movements
        for press in movement.presses
        if press.start - grace_s < t < press.end + grace_s
    ]
    places_mm = np.array([life.last[1] for life in down])
    apart = np.reshape([_apart(*each, t, places_mm) for each in presses], (len(presses), len(down)))
    for life in down:
        life.frames += 1
    for row, column in zip(*linear_sum_assignment(np.minimum(apart, 1)), strict=True):
        if apart[row, column] < 1:
            life, (_, press) = down[column], presses[row]
            life.explained += 1
            life.votes[press.id] += press.start <= t < press.end


def _apart(movement: Movement, press: Press, t: float, places_mm: Array) -> Array:
    """In reaches. A lifted finger's touch may wait where it was last seen."""
    moments = np.linspace(press.end - 0.04, t, 6) if t > press.end else [t]
    path = np.array([movement.tip(press.finger, moment) for moment in moments])
    reach_mm = REACH_MM + movement.half_axes(press, t)[0] - press.half_axes[0]
    return np.asarray(
        abs(path[:, None] - places_mm).min(axis=0) / reach_mm + 0.2 * (not press.start <= t < press.end)
    )


def _is_fair(movement: Movement, press: Press, scene: RandomScene) -> bool:
    path = np.array([movement.tip(press.finger, t) for t in np.linspace(press.start, press.end, 20)])
    inside = min(path.real.min(), path.imag.min(), (SIZE_MM - path).real.min(), (SIZE_MM - path).imag.min())
    ends = [(movement.tip(press.finger, t), t) for t in (press.start, press.end, press.end + GRACE_S)]
    shaded = any(sleeve.depth_mm(*end) > -REACH_MM for sleeve in scene.sleeves for end in ends)
    return inside > EDGE_MM and press.start > LEARNING_S and press.end < scene.seconds - 0.15 and not shaded

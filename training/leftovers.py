"""Whether touches outlive their causes, on a random diffuse rig that starts with things and a hand on it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tracker.detect.binarize.native import NativeBackend
from tracker.pipeline import Pipeline
from tracker.simulator.body import Body
from tracker.types import JUMP_GREY, FrameSet
from training.judging import rig_of
from training.random_rigs.scene import SIZE_MM, RandomScene

SECONDS = 5.5  # the last thing goes at 3 s
NEAR_MM = 15  # a touch that is this near to a thing, or to a part of a hand, may come from it
LONGEST_S = 1


class Verdict(NamedTuple):
    """For each touch that was down with nothing near it."""

    bare_s: list[float]  # the longest that it stayed so
    clicks: int  # those that both began and lifted so
    sunlit: int  # those that stayed long on a patch of sun. They are ghosts too, but their cause is there


def cluttered_rig(seed: int) -> RandomScene:
    """Its camera keeps still, since the truth would move with it."""
    scene = RandomScene(seed, SECONDS, rates=(30,), without=("nudge", "shake"))
    scene.clutter()
    return scene


def judge(seed: int) -> Verdict:
    scene = cluttered_rig(seed)
    pipeline = Pipeline(rig_of(scene, seed), NativeBackend())
    caused_at, bare_s, uncaused, clicks = dict[int, float](), defaultdict[int, float](float), set(), 0
    sunlit = Counter[int]()  # frames
    for t, stamp, frames, body in scene.film():
        for touch in pipeline.process(FrameSet(frames, [stamp] * len(frames))).touches:
            place_mm = complex(touch.x * SIZE_MM.real, touch.y * SIZE_MM.imag)
            if (is_near := _is_near_something(scene, body, t, place_mm)) or _is_sunlit(scene, t, place_mm):
                sunlit[touch.id] += not is_near
                caused_at[touch.id] = t
                continue
            uncaused |= {touch.id} if touch.state == "down" else set()
            bare_s[touch.id] = max(bare_s[touch.id], t - caused_at.setdefault(touch.id, t))
            clicks += touch.id in uncaused and touch.state == "up" and not touch.cancelled
    return Verdict(list(bare_s.values()), clicks, sum(n > LONGEST_S * scene.fps for n in sunlit.values()))


def _is_sunlit(scene: RandomScene, t: float, place_mm: complex) -> bool:
    sun, around = scene.room.sun, scene.canvas.around(place_mm, place_mm, NEAR_MM)
    return bool(sun and sun.at(t, scene.canvas, around).max() > JUMP_GREY)


def _is_near_something(scene: RandomScene, body: Body, t: float, place_mm: complex) -> bool:
    around = scene.canvas.around(place_mm, place_mm, NEAR_MM)
    return (
        any(abs(pad.centre - place_mm) < pad.length + NEAR_MM for pad in body.pads)
        or any(
            abs(np.linspace(bone.start, bone.end, 8) - place_mm).min() < bone.radius + NEAR_MM
            for bone in body.bones
        )
        or any(thing.shows(t) and thing.outline[around].max() > 0.1 for thing in scene.things)
    )


def report(verdicts: Sequence[Verdict]) -> Iterator[str]:
    bare_s = [each for one in verdicts for each in one.bare_s]
    yield f"Touches that outlive their cause by {LONGEST_S} s: {sum(each > LONGEST_S for each in bare_s)}."
    yield f"The longest does so by {max(bare_s, default=0):.2f} s."
    yield f"Touches that stay as long on a patch of sun: {sum(one.sunlit for one in verdicts)}."
    yield f"Clicks on the bare surface: {sum(one.clicks for one in verdicts)}, on {len(verdicts)} rigs."

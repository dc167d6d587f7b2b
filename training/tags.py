"""How tagged objects are followed on one random diffuse rig, with hands about."""

import cmath
import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from tracker.config import Markers
from tracker.detect.binarize.native import NativeBackend
from tracker.geometry.mount import Mount
from tracker.geometry.rig import Rig
from tracker.geometry.view import coarse_pitch_mm
from tracker.markers.family import LEAST_PX_PER_CELL, Family
from tracker.pipeline import Pipeline
from tracker.simulator.script import Script, TagStroke
from tracker.simulator.tags import Carrier
from tracker.types import FrameSet, TaggedObject
from training.random_rigs.random import Random
from training.random_rigs.scene import LIGHTINGS, RandomScene, Shot

FAMILIES = "4x4_50", "4x4_250", "5x5_100", "6x6_250", "apriltag_16h5", "apriltag_36h11"
SIZE_MM, SECONDS = 480 + 300j, 4
LANES = 3  # side by side, with a tag in each
CELL_PX = LEAST_PX_PER_CELL, 5  # from what `doctor` gives as the least, in the coarser part of a view
RIMS, BASES = (1, 1, 0.5, 0.25, 0), (0, 0, 0.8, 0.9)  # as a `Carrier` has them
PROMPT_S, REACH_MM = 0.35, 20  # an object begins and ends this soon after its tag, and is this near it


class Verdict(NamedTuple):
    """What became of one rig's tags."""

    whole: list[bool]  # for each tag: it was one object, from when it was put down until it was lifted
    wrong: int  # objects with a number that no tag near them has
    errors_mm: list[float]
    errors_degrees: list[float]
    opencv: list[float]  # for each tag: the share of its frames in which OpenCV's detector reads it
    clicks: int  # on a tag, with `[markers]`
    clicks_without: int


class Film(NamedTuple):
    """One rig, with `[markers]`, and all that it sees."""

    rig: Rig
    tags: list[TagStroke]
    shots: list[Shot]


def diffuse_seeds(first: int) -> Iterator[int]:
    return (seed for seed in itertools.count(first) if "diffuse" in Random(seed).one_of(LIGHTINGS))


def judge(seed: int) -> Verdict:
    film = film_of(seed)
    return verdict_on(film, read_by_opencv(film))


def film_of(seed: int) -> Film:
    """Every second rig has two cameras. No camera is knocked, since the truth would move with it."""
    scene = RandomScene(seed, SECONDS, 1 + seed % 2, size_mm=SIZE_MM, without=("nudge", "shake", "sleeve"))
    random, mounts = Random(seed, 1), [Mount(mapping=each.mapping) for each in scene.sensors]
    plain = Rig(scene.config(), mounts)
    views = [plain.view(n, len(mounts), each.mapping.size) for n, each in enumerate(mounts)]
    family = Family(random.one_of(FAMILIES))
    size_mm = min(random.scale(*CELL_PX) * family.cells * max(map(coarse_pitch_mm, views)), 85)
    scene.lay(tags := _scripted(random, family, size_mm))
    config = plain.config.model_copy(update={"markers": Markers(family=family.name, size_mm=size_mm)})
    return Film(Rig(config, mounts), tags, list(scene.film()))


def read_by_opencv(film: Film) -> list[float]:
    """It is as it comes, and is given each picture and its mirror image."""
    detect, shares = Family(film.tags[0].family).opencv_detector(), []
    read = [
        {n for frame in each.frames for way in (frame, cv2.flip(frame, 1)) for n in detect(way)}
        for each in film.shots
    ]
    for tag in film.tags:
        shares.append(
            float(
                np.mean(
                    [
                        tag.marker in each
                        for each, shot in zip(read, film.shots, strict=True)
                        if tag.start <= shot.t < tag.end
                    ]
                )
            )
        )
    return shares


def verdict_on(film: Film, opencv: list[float]) -> Verdict:
    rig, tags, shots = film
    plain = replace(rig, config=rig.config.model_copy(update={"markers": None}))
    pipelines = [Pipeline(each, NativeBackend()) for each in (rig, plain)]
    lives, clicks = defaultdict[int, list[tuple[float, TaggedObject]]](list), [0, 0]
    landed: dict[tuple[int, int], bool] = {}
    for t, stamp, frames, body in shots:
        for n, pipeline in enumerate(pipelines):
            trace = pipeline.process(FrameSet(frames, [stamp] * len(frames)))
            for one in trace.things.objects or ():
                lives[one.id].append((t, one))
            for touch in trace.touches:
                if touch.state == "down":
                    place_mm = _place_mm(touch.x, touch.y)
                    on_a_tag = any(_is_on(tag, t, place_mm) for tag in tags)
                    landed[n, touch.id] = on_a_tag and all(
                        abs(pad.centre - place_mm) > REACH_MM for pad in body.pads
                    )
                clicks[n] += touch.state == "up" and not touch.cancelled and landed[n, touch.id]
    return Verdict(*_scored(tags, list(lives.values())), opencv, *clicks)


def _scripted(random: Random, family: Family, size_mm: float) -> list[TagStroke]:
    """The middle one lies across the seam. Some lie there from the start, and most are slid and turned."""
    script, tags, lane_mm = Script(SIZE_MM.real, SIZE_MM.imag), [], SIZE_MM.real / LANES
    for lane in range(LANES):
        room = complex(lane_mm, SIZE_MM.imag)
        first, second = (lane * lane_mm + random.place(room, 0.94 * size_mm) for _ in range(2))
        start = random.between(0.4, 1) * random.happens(0.8)
        marker, angle = random.count(0, family.count - 1), random.between(0, 360)
        carrier = Carrier(random.one_of(RIMS), random.one_of(BASES), random.between(0.5, 1))
        tag = script.tag(marker, (first.real, first.imag), start, angle, family.name, size_mm, carrier).hold(
            0.6
        )
        if random.happens(0.8):
            tag.slide((second.real, second.imag), max(random.scale(100, 1000), abs(second - first) * 1.5))
            tag.turn((second.real, second.imag), random.between(-180, 180), random.between(0.4, 0.7))
        tag.hold(0.2).lift()
        tags.append(tag)
    return tags


def _scored(
    tags: Sequence[TagStroke], lives: Sequence[Sequence[tuple[float, TaggedObject]]]
) -> tuple[list[bool], int, list[float], list[float]]:
    spans, wrong = defaultdict[TagStroke, list[tuple[float, float]]](list), 0
    errors_mm, errors_degrees = list[float](), list[float]()
    for life in lives:
        (start, first), end = life[0], life[-1][0]
        tag = min(tags, key=lambda each: _off_mm(each, start, first))
        if first.marker != tag.marker or not _is_on(tag, start, _place_mm(first.x, first.y)):
            wrong += 1
            continue
        spans[tag].append((start, end))
        errors_mm += [_off_mm(tag, t, one) for t, one in life if t < tag.end]
        errors_degrees += [
            abs((one.angle - tag.angle(t) + 180) % 360 - 180) for t, one in life if t < tag.end
        ]
    late_s = [np.subtract(spans[tag], (tag.start, tag.end)) if len(spans[tag]) == 1 else None for tag in tags]
    whole = [each is not None and bool(each.min() >= 0 and each.max() < PROMPT_S) for each in late_s]
    return whole, wrong, errors_mm, errors_degrees


def _place_mm(x: float, y: float) -> complex:
    return complex(x * SIZE_MM.real, y * SIZE_MM.imag)


def _off_mm(tag: TagStroke, t: float, one: TaggedObject) -> float:
    return abs(complex(*tag.position(t)) - _place_mm(one.x, one.y))


def _is_on(tag: TagStroke, t: float, place_mm: complex) -> bool:
    off_mm = (place_mm - complex(*tag.position(t))) / cmath.rect(1, math.radians(tag.angle(t)))
    return tag.start <= t < tag.end + PROMPT_S and max(abs(off_mm.real), abs(off_mm.imag)) < 0.7 * tag.size_mm


def report(verdicts: Sequence[Verdict]) -> Iterator[str]:
    whole = [each for one in verdicts for each in one.whole]
    yield f"Rigs: {len(verdicts)}. Tags followed whole: {sum(whole)} of {len(whole)}."
    opencv = np.array([each for one in verdicts for each in one.opencv])
    readable = np.array(whole)[opencv > 0]
    yield f"OpenCV reads {len(readable)} in some frame, and {np.sum(opencv > 0.9)} in nine frames of ten."
    yield f"Of those {len(readable)}, {readable.sum()} are followed whole: {readable.mean():.1%}."
    yield f"Wrong ids: {sum(one.wrong for one in verdicts)}."
    for unit, field in ("mm", "errors_mm"), ("degrees", "errors_degrees"):
        usual, high, worst = np.percentile(
            [each for one in verdicts for each in getattr(one, field)], (50, 95, 99)
        )
        yield f"Error, {unit}: median {usual:.2f}, p95 {high:.2f}, p99 {worst:.2f}."
    with_markers, without = np.sum([one[-2:] for one in verdicts], axis=0)
    yield f"Clicks on a tag: {with_markers} with [markers], and {without} without."

"""What the networks learn from: a rig's frames, each with what truly lay on the surface."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tracker.detect.binarize.native import NativeBackend
from tracker.geometry.mount import Mount
from tracker.geometry.rig import Rig
from tracker.pipeline import Pipeline, Trace, Weights
from tracker.simulator.body import Body
from tracker.types import FrameSet
from training.calibrating import calibrated_mounts
from training.random_rigs.codec import through_mpeg4
from training.random_rigs.random import Random
from training.random_rigs.scene import RandomScene

SECONDS = 3.5
# Slow cameras give more that is new in each frame.
RATES = (8, 12, 15, 20, 20, 25, 30, 30, 30, 45, 60, 60, 100)
GENTLE_SHARE = 0.45  # of rigs, whose hands land and lift as slowly as those in real clips
CODEC_SHARE = 0.35
BARE_FRAMES = 10  # before anything happens
FORGETS_S = 6  # the mean time between outages, after which a resting finger must be found with no landing


class Shot(NamedTuple):
    """One frame set. Only the pads and tips of its truth are read, so labels of a recording can give them."""

    frames: FrameSet
    truth: Body
    after_outage: bool = False


class Film(NamedTuple):
    """One rig, and a few seconds on it."""

    rig: Rig
    shots: Iterable[Shot]


def tracked(film: Film, weights: Weights) -> Iterator[tuple[Trace, Body]]:
    """Play it to the product, which is told nothing of the truth."""
    pipeline = Pipeline(film.rig, NativeBackend(), weights=weights, explains=True)
    for frames, truth, after_outage in film.shots:
        if after_outage:
            pipeline.finish()
        yield pipeline.process(frames), truth


def random_film(seed: int, weights: Weights, misjudged: bool = False) -> Film:
    """Every third has two cameras."""
    random = Random(seed, 1)
    slowness = random.scale(1.5, 6) if random.happens(GENTLE_SHARE) else 1
    scene = RandomScene(seed, SECONDS, cameras=1 + (seed % 3 == 2), rates=RATES, slowness=slowness)
    if random.happens(0.3):
        scene.add_palms()
    # Users guess the size of a picture, and calibration must guess it too.
    config = scene.config(finger_mm=11 * (random.scale(0.72, 1.4) if random.happens(0.5) else 1))
    mounts = calibrated_mounts(scene, config, weights)
    shots = (
        _encoded(list(_shots(scene, random)))
        if Random(seed, 2).happens(CODEC_SHARE)
        else _shots(scene, random)
    )
    return Film(Rig(config, _misjudged(mounts, random) if misjudged else mounts), shots)


def _encoded(shots: list[Shot]) -> list[Shot]:
    cameras = [through_mpeg4(each) for each in zip(*(shot.frames.frames for shot in shots), strict=True)]
    return [
        shot._replace(frames=shot.frames._replace(frames=own))
        for shot, *own in zip(shots, *cameras, strict=True)
    ]


def _shots(scene: RandomScene, random: Random) -> Iterator[Shot]:
    for n in range(-BARE_FRAMES * random.happens(0.8), 0):  # the others start with a hand in sight
        frames = scene.frames_with_finger(None)
        yield Shot(FrameSet(frames, [n / scene.fps] * len(frames)), Body([], [], []))
    for _, stamp, frames, body in scene.film():
        yield Shot(FrameSet(frames, [stamp] * len(frames)), body, random.happens(1 / scene.fps / FORGETS_S))


def _misjudged(mounts: list[Mount], random: Random) -> list[Mount]:
    """Half the rigs know nothing of their fingers. The rest were calibrated in slightly other light."""
    if random.happens(0.5):
        return [Mount(mapping=each.mapping) for each in mounts]
    factor = random.scale(0.7, 1.4) if random.happens(0.85) else random.scale(1.4, 2.2)
    return [_brighter(each, factor) for each in mounts]


def _brighter(mount: Mount, factor: float) -> Mount:
    samples = [each.model_copy(update={"strength": each.strength * factor}) for each in mount.samples]
    return Mount(mapping=mount.mapping, samples=tuple(samples))

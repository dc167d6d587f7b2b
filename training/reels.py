"""Filming a rig once, and keeping all that the detector measured. Both networks learn from such reels."""

import pickle
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tracker.config import Config
from tracker.data.conditions import Condition
from tracker.data.pictures import Detection
from tracker.detect.binarize.background import SETTLE_FRAMES
from tracker.detect.contours.features import GROUPS, Measurements
from tracker.detect.contours.scorer import OUTPUTS, Scorer
from tracker.geometry.mount import Mount
from tracker.geometry.rig import Rig
from tracker.simulator.body import Body
from tracker.types import Array
from training.calibrating import calibrated_mounts
from training.detecting import Candidates, Witness
from training.labels import LABEL, labelled
from training.random_rigs.random import Random
from training.random_rigs.scene import RandomScene

SECONDS = 3.5
# Slow cameras give more that is new in each frame.
RATES = (8, 12, 15, 20, 20, 25, 30, 30, 30, 45, 60, 60, 100)
MOST_OTHERS = 600  # of a rig's peaks that are no finger's end
MOST_PEAKS = 40  # of a frame. Those that are left out are the weakest that are no fingertip


class Take(NamedTuple):
    """One frame."""

    t: float
    rows: slice  # its peaks among the reel's
    detection: Detection  # with no candidates
    condition: Condition
    body: Body  # with no bones


class Reel(NamedTuple):
    """One rig. Its arrays run over all its peaks."""

    config: Config
    mount: Mount
    takes: list[Take]
    measured: Measurements
    labels: Array
    log_ratios: Array  # of each peak's strength over the calibrating finger's


EXAMPLE = np.dtype(
    [
        ("features", np.float16, len(GROUPS)),
        *LABEL.descr,
        ("log_ratio", np.float32),
        ("lopsided_mm", np.complex64),
        ("behind_mm", np.complex64),
    ]
)


def examples_of(path: Path) -> Array:
    """Return the peaks that the score learns from. A rig that is full of others gives only some of those."""
    reel = load(path)
    measured, finger_mm = reel.measured, reel.config.detection.finger_mm
    table = np.zeros(len(reel.labels), EXAMPLE)
    table[list(LABEL.names or ())] = reel.labels
    table["features"], table["log_ratio"] = measured.features.T, reel.log_ratios
    table["lopsided_mm"], table["behind_mm"] = measured.lopsided * finger_mm, measured.behind * finger_mm
    draws = np.random.default_rng(0).random(len(table)) * np.count_nonzero(table["end"] == 0)
    return np.asarray(table[(table["end"] != 0) | (draws < MOST_OTHERS)])


def film(seed: int, folder: Path) -> None:
    if reel := reel_of(seed):
        (folder / f"{seed}.reel").write_bytes(pickle.dumps(reel))


def load(path: Path) -> Reel:
    reel: Reel = pickle.loads(path.read_bytes())
    return reel


def reel_of(seed: int) -> Reel | None:
    """The truth says what to keep out of the background, so a reel depends on no earlier weights."""
    random, scene = Random(seed, 1), RandomScene(seed, SECONDS, rates=RATES)
    # Users guess the size of a picture, and calibration must guess it too.
    config = scene.config(finger_mm=11 * (random.scale(0.72, 1.4) if random.happens(0.5) else 1))
    last = np.zeros((2, len(OUTPUTS)), np.float32)
    last[1, OUTPUTS.index("centring")] = -50
    blind = Witness(
        Scorer(np.zeros((len(GROUPS) + 1, 1), np.float32), np.zeros((2, 1), np.float32), last, last)
    )
    mounts = calibrated_mounts(scene, config, blind)
    candidates = Candidates(Rig(config, mounts), blind)
    view, takes, parts, count = candidates.views[0], [], [], 0
    if view.finger_grey is None:
        return None
    view.finger_px *= random.scale(0.85, 1.6) if random.happens(0.25) else 1  # as in a wide lens's corners
    for n in range(-SETTLE_FRAMES * random.happens(0.8), 0):  # the others start with a hand in sight
        candidates.find(scene.frames_with_finger(None), n / scene.fps)
        candidates.learn()
    for _, stamp, frames, body in scene.film():
        blind.seen.clear()
        if not (detections := candidates.find(frames, stamp)):  # flicker that beats like a strobe
            continue
        detection = detections[0]
        found, first, held_px = detection.candidates, count, []
        if blind.seen:
            centres_px = found["centre_px"]
            labels = labelled(view.point_mm(centres_px), found["strength"], body)
            pixels = centres_px.imag.round().astype(int), centres_px.real.round().astype(int)
            usual = view.finger_grey.take(np.ravel_multi_index(pixels, view.finger_grey.shape, "clip"))
            kept = np.lexsort((-found["strength"], labels["tip"] == 0))[:MOST_PEAKS]
            parts.append(
                [each[..., kept] for each in (*blind.seen[0], labels, np.log(found["strength"] / usual))]
            )
            count, held_px = count + len(kept), centres_px[labels["tip"] == 1].tolist()
        bare = detection._replace(candidates=found[:0].copy(), lasting=None)
        takes.append(
            Take(stamp, slice(first, count), bare, candidates.conditions[0], body._replace(bones=[]))
        )
        candidates.learn(held_px)
    if not parts:
        return None
    features, *rest, labels, log_ratios = (np.concatenate(each, axis=-1) for each in zip(*parts, strict=True))
    return Reel(
        config, mounts[0], takes, Measurements(features.astype(np.float16), *rest), labels, log_ratios
    )

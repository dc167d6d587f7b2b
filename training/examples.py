"""Labelled candidates, from the product's own detector on simulated rigs."""

import numpy as np

from tracker.detect.binarize.background import SETTLE_FRAMES
from tracker.detect.contours.features import GROUPS, Measurements
from tracker.detect.contours.scorer import OUTPUTS, Scorer
from tracker.geometry.rig import Rig
from tracker.simulator.body import Body
from tracker.types import Array
from training.calibrating import calibrated_mounts
from training.detecting import Candidates
from training.random_rigs.movement import SPREAD_MM
from training.random_rigs.random import Random
from training.random_rigs.scene import RandomScene

FRAMES = 40
RATES = (10, 10, 12, 15, 15, 20, 20, 30, 45)  # slow cameras give more that is new for each frame
CUTS = 0.08  # of frames follow a stall, so that all in them seems to have just arrived
MOST_OTHERS = 8  # of a frame's peaks that are no fingertip
ON_PAD, BY_PAD = 1.15, 1.5  # in a pad's radii. Between the two, a peak may be called either
NEAR_MM = 9
FAINTEST = 0.33  # of a usual pressure: a pad that lands at the end of an exposure may be called either

EXAMPLE = np.dtype(
    [
        ("features", np.float16, len(GROUPS)),
        ("tip", np.float32),  # 1 or 0, or NaN where either will do
        ("palm", np.float32),
        ("ratio", np.float32),  # the log of its strength over the calibrating finger's
        ("lopsided_mm", np.complex64),  # from the peak to the middle of its contour
        ("wanted_mm", np.complex64),  # from the peak to the middle of the pad
        ("seed", np.int32),
    ]
)


def examples_of(seed: int) -> Array:
    random, scene, seen = (
        Random(seed, 1),
        RandomScene(seed, FRAMES / (fps := Random(seed, 2).one_of(RATES)), rates=(fps,)),
        list[Measurements](),
    )

    class Witness(Scorer):
        def candidates(self, measured: Measurements) -> Array:
            seen.append(measured)
            return super().candidates(measured)

    # Users guess the size of a picture, and calibration must guess it too.
    config = scene.config(finger_mm=11 * (random.scale(0.72, 1.4) if random.happens(0.5) else 1))
    # It pulls no centre, and the truth decides what is held, so the examples depend on no earlier weights.
    last = np.array([[0] * len(OUTPUTS), [0] * (len(OUTPUTS) - 1) + [-50]], np.float32)
    blind = Witness(np.zeros((len(GROUPS) + 1, 1), np.float32), np.zeros((2, 1), np.float32), last, last)
    candidates = Candidates(Rig(config, calibrated_mounts(scene, config, blind)), blind)
    view, tables = candidates.views[0], [np.zeros(0, EXAMPLE)]
    if view.finger_grey is None:
        return tables[0]
    view.finger_px *= (
        random.scale(0.85, 1.6) if random.happens(0.25) else 1
    )  # as in the corners of a wide lens
    for n in range(-SETTLE_FRAMES * random.happens(0.8), 0):  # the others start with a hand in sight
        candidates.find(scene.frames_with_finger(None), n / 100)
        candidates.learn()
    empty = scene.frames_with_finger(None)
    for t, frames, body in scene.film():
        if random.happens(CUTS):
            candidates.find(empty, t - 1e-3)
        seen.clear()
        (found,) = candidates.find(frames, t)
        centres_px, held_px = found["centre_px"], []
        if seen:
            table = _labelled(view.point_mm(centres_px), body)
            pixels = centres_px.imag.round().astype(int), centres_px.real.round().astype(int)
            usual = view.finger_grey.take(np.ravel_multi_index(pixels, view.finger_grey.shape, "clip"))
            table["features"], table["seed"] = seen[0].features.T, seed
            table["ratio"] = np.log(found["strength"] / usual)
            table["lopsided_mm"] = seen[0].lopsided * config.detection.finger_mm
            held_px = centres_px[table["tip"] == 1].tolist()
            rank = np.argsort(
                np.argsort(-table["ratio"] - random.numpy.random(len(table)) - 9 * (table["tip"] == 1))
            )
            tables.append(table[(rank < MOST_OTHERS + len(held_px)) & ~np.isnan(table["tip"])])
        candidates.learn(held_px)
    return np.concatenate(tables)


def _labelled(centres_mm: Array, body: Body) -> Array:
    table, nearest = np.zeros(len(centres_mm), EXAMPLE), np.full(len(centres_mm), ON_PAD)
    unsure = (abs(centres_mm[:, None] - np.array(body.near, complex)) < NEAR_MM).any(axis=1)
    for pad in body.pads:
        off = centres_mm - pad.centre
        if pad.smear:
            off = off - pad.smear * np.clip((off / pad.smear).real, -0.5, 0.5)
        out = np.hypot((off / pad.axis).real / pad.length, (off / pad.axis).imag / pad.width)
        wide = 2 * pad.width > SPREAD_MM - 5
        if pad.touch is None:
            table["palm"][out < BY_PAD] = 1 if wide else np.nan
            unsure &= ~(wide & (out < BY_PAD))
        elif wide or pad.pressure < FAINTEST:
            unsure |= out < BY_PAD
        else:
            unsure |= out < BY_PAD
            on = out < nearest
            table["tip"][on], table["wanted_mm"][on], nearest[on] = 1, pad.centre - centres_mm[on], out[on]
    table["palm"][table["tip"] == 1] = 0
    table["tip"][unsure & (table["tip"] == 0)] = np.nan
    return table

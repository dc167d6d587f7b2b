"""Fitting the shipped score to a lesson's examples, without forgetting the fingers that it was not shown."""

import functools
from collections.abc import Callable
from importlib.resources import files

import numpy as np
import scipy

from tracker.detect.scorer import OUTPUTS, Scorer, trained_scorer
from tracker.teaching.descent import descend
from tracker.teaching.layers import Scale, backwards, forwards
from tracker.teaching.loss import BLUR, MISJUDGED, slopes_for_tips
from tracker.touches.scores import CLEAR
from tracker.types import Array

STEPS, LEARNING_RATE = 1500, 1e-3
# Of each batch: the lesson's fingertips, its other peaks, those with no label, and simulated ones.
TIPS, OTHERS, UNTOLD, REMEMBERED = 64, 96, 32, 128
MARGIN = 3.0  # in log odds
EASY = 0.05  # how often a peak that was always right is drawn, against one that was wrong
SOFTNESS = 3.0  # log odds are kept as they were at about this scale. Far from 0, they may drift
WARINESS = 2.0  # what a doubtful peak loses, now that this rig's fingers are clear: a lesson shows few ghosts
PER_UNIT = 30  # of a remembered feature, which is stored in a byte
ODDS = [OUTPUTS.index(each) for each in ("shape", "fingertip", "palm", "end")]


@functools.cache
def remembered() -> Array:
    """Return the features of some of the simulated peaks that the shipped score was fitted to."""
    with files(__package__).joinpath("remembered.npz").open("rb") as file, np.load(file) as arrays:
        return np.asarray(arrays["features"] / np.float32(PER_UNIT))


def refit(examples: Array, on_step: Callable[[float], None] = lambda share: None) -> Scorer:
    shipped, random = trained_scorer(), np.random.default_rng(0)
    scale = Scale(remembered(), 2 * BLUR, TIPS + OTHERS + UNTOLD + REMEMBERED)
    start, brightness = scale.for_inputs(shipped.layers), np.asarray(shipped.brightness)
    tip, outputs = examples["tip"], forwards(shipped.layers, examples["features"].astype(np.float32))[-1]
    wrong = (
        abs(slopes_for_tips(outputs, brightness, examples, MARGIN)[0][:, OUTPUTS.index("fingertip")]) + EASY
    )
    groups = (tip == 1, TIPS), (tip == 0, OTHERS), (np.isnan(tip), UNTOLD)
    drawn = [
        random.choice(len(tip), (STEPS, n), p=wrong * own / (wrong @ own)) for own, n in groups if own.any()
    ]
    batches = iter(enumerate(np.hstack(drawn)))

    def slopes_at(layers: list[Array]) -> list[Array]:
        step, rows = next(batches)
        batch, old = examples.take(rows), remembered()[random.integers(len(remembered()), size=REMEMBERED)]
        batch["log_ratio"] += MISJUDGED * random.standard_normal(len(batch))
        values = forwards(layers, inputs := scale.inputs(np.vstack([batch["features"], old])))
        slopes = _slopes_for_keeping(values[-1], forwards(start, inputs)[-1])
        slopes[np.flatnonzero(~np.isnan(batch["tip"])), :2] = 0
        slopes[np.flatnonzero(batch["tip"] == 1), 2:4] = scipy.special.expit(
            values[-1][np.flatnonzero(batch["tip"] == 1), 2:4] + (1, -1)
        ) - (0, 1)
        slopes[: len(batch)] += slopes_for_tips(values[-1][: len(batch)], brightness, batch, MARGIN)[0]
        on_step(step / STEPS)
        return backwards(layers, values, slopes / len(slopes))

    return Scorer(scale.for_features(descend(slopes_at, start, STEPS, LEARNING_RATE, 0)), brightness)


def _slopes_for_keeping(new: Array, old: Array) -> Array:
    old[:, :2] -= WARINESS * (old[:, :2] < CLEAR)
    slopes = np.clip(new - old, -1, 1)
    slopes[:, ODDS] = SOFTNESS * (
        scipy.special.expit(new[:, ODDS] / SOFTNESS) - scipy.special.expit(old[:, ODDS] / SOFTNESS)
    )
    return np.asarray(slopes)

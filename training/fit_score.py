"""Fitting the scorer's weights to labelled peaks, from nothing."""

import itertools

import numpy as np
from scipy.special import expit

from tracker.detect.scorer import OUTPUTS, Scorer
from tracker.teaching.descent import descend
from tracker.teaching.layers import Scale, backwards, forwards
from tracker.teaching.loss import BLUR, MISJUDGED, example_type, slopes_for_the_rest, slopes_for_tips
from tracker.types import Array

HIDDEN = (128, 48)
BATCH = 1024
LEARNING_RATE, WEIGHT_DECAY = 3e-3, 0.04
GREY_LEVELS = [-6, -5]  # of the features: the contrast and the headroom
RATIOS = np.linspace(-3.5, 1.5, 11, dtype=np.float32)  # where the brightness curve has its corners


def blank() -> Scorer:
    """Return one that has no opinion, for the first films."""
    layer = np.zeros((example_type()["features"].shape[0] + 1, len(OUTPUTS)), np.float32)
    layer[-1, OUTPUTS.index("centring")] = -50
    return Scorer((layer,), None)


def fit(examples: Array, steps: int) -> Scorer:
    blur = np.full(examples["features"].shape[1], BLUR, np.float32)
    blur[GREY_LEVELS] = 1  # they say how the simulator was lit, and little of a real rig
    scale, random = Scale(examples["features"], blur, BATCH), np.random.default_rng(0)

    def slopes_at(weights: list[Array]) -> list[Array]:
        (*layers, rises), batch = weights, examples.take(random.integers(len(examples), size=BATCH))
        batch["log_ratio"] += MISJUDGED * random.standard_normal(BATCH)
        values = forwards(layers, scale.inputs(batch["features"]))
        of_outputs, of_rises = slopes_of_loss(values[-1], rises, batch)
        return [*backwards(layers, values, of_outputs / BATCH), of_rises / BATCH]

    sizes = itertools.pairwise((examples["features"].shape[1], *HIDDEN, len(OUTPUTS)))
    start = [random.standard_normal((a + 1, b), np.float32) / a**0.5 for a, b in sizes]
    start.append(np.where(RATIOS[1:] < 0, 0.4, -0.3).astype(np.float32))
    *layers, rises = descend(slopes_at, start, steps, LEARNING_RATE, WEIGHT_DECAY)
    return Scorer(scale.for_features(layers), brightness_of(rises))


def brightness_of(rises: Array) -> Array:
    """The curve never falls: a hard press is no less a touch."""
    return np.array([RATIOS, -np.append(np.cumsum(np.logaddexp(0, 5 * rises)[::-1])[::-1], 0)], rises.dtype)


def slopes_of_loss(outputs: Array, rises: Array, batch: Array) -> tuple[Array, Array]:
    of_outputs, of_heights = slopes_for_tips(outputs, brightness_of(rises), batch)
    return of_outputs + slopes_for_the_rest(outputs, batch), of_heights * 5 * expit(5 * rises)

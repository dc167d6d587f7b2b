"""Fitting the scorer's weights to labelled peaks."""

import functools
import itertools

import numpy as np
from scipy.special import expit

from tracker.detect.binarize.memory import features_type
from tracker.detect.scorer import OUTPUTS, Scorer
from tracker.types import Array
from training.descent import descend
from training.labels import LABEL
from training.layers import backwards, forwards

HIDDEN = (128, 48)
BATCH = 1024
LEARNING_RATE, WEIGHT_DECAY = 3e-3, 0.04
BLUR = 0.07  # noise on the features, in their deviations: real pictures differ from these in small ways
MISJUDGED = 0.2  # the deviation of the log of a calibrating finger's strength, from that of the users'
# Shape alone must not learn to doubt every crisp spot because smudges are crisp: brightness soon tells those.
DIM, DIM_WEIGHT = -1.3, 0.2
LESSER, RESTRAINT = 0.3, 0.1  # the weights of the other labels, and of the outputs that have none
RATIOS = np.linspace(-3.5, 1.5, 11, dtype=np.float32)  # where the brightness curve has its corners


@functools.cache
def example_type() -> np.dtype[np.void]:
    """Return that of a peak. `log_ratio` is of its strength over the calibrating finger's."""
    features = "features", np.float16, features_type()["features"].shape
    shifts = [(name, np.complex64) for name in ("lopsided_mm", "behind_mm")]
    return np.dtype([features, *LABEL.descr, ("log_ratio", np.float32), *shifts])


def blank() -> Scorer:
    """Return one that has no opinion, for the first films."""
    layer = np.zeros((example_type()["features"].shape[0] + 1, len(OUTPUTS)), np.float32)
    layer[-1, OUTPUTS.index("centring")] = -50
    return Scorer((layer,), None)


def fit(examples: Array, steps: int) -> Scorer:
    sample = examples["features"][:: len(examples) // 100_000 + 1].astype(np.float32)
    mean, deviation, random = sample.mean(axis=0), sample.std(axis=0) + 1e-3, np.random.default_rng(0)
    blurs = BLUR * random.standard_normal((8 * BATCH, len(mean)), np.float32)

    def slopes_at(weights: list[Array]) -> list[Array]:
        (*layers, rises), batch = weights, examples.take(random.integers(len(examples), size=BATCH))
        batch["log_ratio"] += MISJUDGED * random.standard_normal(BATCH)
        inputs = (batch["features"] - mean) / deviation + blurs[random.integers(7 * BATCH) :][:BATCH]
        values = forwards(layers, inputs)
        of_outputs, of_rises = slopes_of_loss(values[-1], rises, batch)
        return [*backwards(layers, values, of_outputs / BATCH), of_rises / BATCH]

    sizes = itertools.pairwise((len(mean), *HIDDEN, len(OUTPUTS)))
    start = [random.standard_normal((a + 1, b), np.float32) / a**0.5 for a, b in sizes]
    start.append(np.where(RATIOS[1:] < 0, 0.4, -0.3).astype(np.float32))
    first, *rest, rises = descend(slopes_at, start, steps, LEARNING_RATE, WEIGHT_DECAY)
    first[:-1] /= deviation[:, None]
    first[-1] -= mean @ first[:-1]
    return Scorer((first, *rest), np.array([RATIOS, curve_of(rises)]))


def curve_of(rises: Array) -> Array:
    """It never falls: a hard press is no less a touch."""
    return -np.append(np.cumsum(np.logaddexp(0, 5 * rises)[::-1])[::-1], 0).astype(np.float32)


def slopes_of_loss(outputs: Array, rises: Array, batch: Array) -> tuple[Array, Array]:
    """The loss is the surprise at each label, and the distance of a fingertip's centre from its pad's."""
    shape, fingertip, palm, end, log_pressure, centring, along = outputs.T
    tip, log_ratio, step = batch["tip"], batch["log_ratio"] + log_pressure, RATIOS[1] - RATIOS[0]
    to_climb = np.clip((RATIOS[1:] - log_ratio[:, None]) / step, 0, 1)  # of each piece of the curve
    heights = np.logaddexp(0, 5 * rises)
    of_score = _surprise(fingertip - to_climb @ heights, tip)
    share = expit(centring)
    miss = share * batch["lopsided_mm"] + along * batch["behind_mm"] - batch["wanted_mm"]
    pull = LESSER * (tip == 1) * miss.conj() / np.sqrt(abs(miss) ** 2 + 0.01)
    slopes = (
        _surprise(shape, tip) * np.where((tip == 0) & (batch["log_ratio"] < DIM), DIM_WEIGHT, 1),
        of_score,
        LESSER * _surprise(palm, batch["palm"]),
        LESSER * _surprise(end, batch["end"]),
        of_score * (((to_climb > 0) & (to_climb < 1)) @ heights) / step + 2 * RESTRAINT * log_pressure,
        (pull * batch["lopsided_mm"]).real * share * (1 - share),
        (pull * batch["behind_mm"]).real + 2 * RESTRAINT * along,
    )
    return np.stack(slopes, 1, dtype=np.float32), -(of_score @ to_climb) * 5 * expit(5 * rises)


def _surprise(log_odds: Array, label: Array) -> Array:
    """Return the slope of the log loss, which is 0 where there is no label."""
    return np.asarray(np.nan_to_num(expit(log_odds) - label))

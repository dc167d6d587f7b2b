"""What the score is fitted by, for the weights that are shipped and for a lesson's."""

import functools

import numpy as np
import scipy

from tracker.detect.binarize.memory import features_type
from tracker.types import Array

# Shape alone must not learn to doubt every crisp spot because smudges are crisp: brightness soon tells those.
DIM, DIM_WEIGHT = -1.3, 0.2
LESSER, RESTRAINT = 0.3, 0.1  # the weights of the other labels, and of the outputs that have none
MISJUDGED = 0.2  # the deviation of the log of a calibrating finger's strength, from that of the users'
BLUR = 0.07  # noise on the features, in their deviations: other pictures differ from these in small ways

# Each is 1 or 0, or NaN where either will do. `wanted_mm` is from the peak to the middle of the pad.
LABEL = np.dtype([("tip", "f4"), ("palm", "f4"), ("end", "f4"), ("wanted_mm", "c8")])


@functools.cache
def example_type() -> np.dtype[np.void]:
    """Return that of a peak. `log_ratio` is of its strength over the usual finger's."""
    features = "features", np.float16, features_type()["features"].shape
    return np.dtype([features, *LABEL.descr, ("log_ratio", "f4"), ("lopsided_mm", "c8"), ("behind_mm", "c8")])


def slopes_for_tips(
    outputs: Array, brightness: Array, batch: Array, margin: float = 0
) -> tuple[Array, Array]:
    """The loss is the surprise at whether each is a fingertip, which is to be plain by this margin.

    Return its slopes for the outputs, and for the height of each piece of the brightness curve.
    """
    (shape, fingertip, _, _, log_pressure, *_), (ratios, added) = outputs.T, brightness
    tip, step, heights = batch["tip"], ratios[1] - ratios[0], np.diff(added)
    to_climb = np.clip((ratios[1:] - (batch["log_ratio"] + log_pressure)[:, None]) / step, 0, 1)
    lead, slopes = margin * (2 * tip - 1), np.zeros_like(outputs)
    slopes[:, 0] = _surprise(shape - lead, tip) * np.where(
        (tip == 0) & (batch["log_ratio"] < DIM), DIM_WEIGHT, 1
    )
    slopes[:, 1] = of_score = _surprise(fingertip - to_climb @ heights - lead, tip)
    slopes[:, 4] = of_score * (((to_climb > 0) & (to_climb < 1)) @ heights) / step
    return slopes, -(of_score @ to_climb)


def slopes_for_the_rest(outputs: Array, batch: Array) -> Array:
    """The loss is the surprise at the other labels, and the distance of a tip's centre from its pad's."""
    _, _, palm, end, log_pressure, centring, along = outputs.T
    share, slopes = scipy.special.expit(centring), np.zeros_like(outputs)
    miss = share * batch["lopsided_mm"] + along * batch["behind_mm"] - batch["wanted_mm"]
    pull = LESSER * (batch["tip"] == 1) * miss.conj() / np.sqrt(abs(miss) ** 2 + 0.01)
    slopes[:, 2], slopes[:, 3] = (
        LESSER * _surprise(palm, batch["palm"]),
        LESSER * _surprise(end, batch["end"]),
    )
    slopes[:, 4] = 2 * RESTRAINT * log_pressure
    slopes[:, 5] = (pull * batch["lopsided_mm"]).real * share * (1 - share)
    slopes[:, 6] = (pull * batch["behind_mm"]).real + 2 * RESTRAINT * along
    return slopes


def _surprise(log_odds: Array, label: Array) -> Array:
    """Return the slope of the log loss, which is 0 where there is no label."""
    return np.asarray(np.nan_to_num(scipy.special.expit(log_odds) - label))

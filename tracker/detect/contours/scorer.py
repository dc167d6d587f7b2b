"""The fingertip score: a small network over the features. `training/` makes its weights."""

import functools
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from tracker.data.pictures import CANDIDATE
from tracker.detect.binarize.layout import GREY
from tracker.detect.contours.features import Measurements, centroid_of
from tracker.detect.contours.rings import DIRECTIONS, SPOKES
from tracker.types import Array

OUTPUTS = ("shape", "fingertip", "palm", "end", "log_pressure", "centring", "along")
OPPOSITE = np.roll(np.arange(SPOKES), SPOKES // 2)
MOMENTS = np.array([DIRECTIONS**0, DIRECTIONS**2])


class Scorer(NamedTuple):
    """Three layers, each a matrix whose last row is its bias, and what brightness adds to their score."""

    first: Array
    second: Array
    third: Array
    brightness: Array  # two rows: logs of a log_pressure over the usual finger's, and the log odds added

    def outputs(self, features: Array) -> Array:
        """Both have a row for each candidate."""
        for layer in (self.first, self.second):
            features = np.maximum(features @ layer[:-1] + layer[-1], 0)
        return np.asarray(features @ self.third[:-1] + self.third[-1])

    def candidates(self, measured: Measurements) -> Array:
        shape, fingertip, palm, end, log_pressure, centring, along = self.outputs(measured.features.T).T
        # A thumb peaks along its rim, and is the whole of its contour. A tip that is joined to a finger
        # or a neighbour is only the part that is symmetric about its peak. `centring` goes from that to all.
        centring, whole = 0.5 + 0.5 * np.tanh(centring / 2), measured.contour
        contour = whole - (1 - centring) * np.maximum(whole - whole[OPPOSITE], 0)
        squares = contour * contour
        mean, turned = MOMENTS @ (squares * squares) / (2 * np.add.reduce(squares))
        shift, middle, (along_x, along_y) = (
            centring * measured.lopsided + along * measured.behind,
            centroid_of(contour),
            measured.axes_px,
        )

        table, strength = np.empty(len(shape), CANDIDATE), measured.response / GREY
        table["peak_px"] = measured.centre_px
        table["centre_px"] = measured.centre_px + shift.real * along_x + shift.imag * along_y
        table["spread"], table["stretch"] = mean.real - abs(middle) ** 2, turned - middle * middle
        table["strength"], table["height"], table["rise"] = (
            strength,
            measured.height / GREY,
            measured.rise / GREY,
        )
        table["log_pressure"] = np.log(strength) + log_pressure
        table["shape"], table["fingertip"], table["palm"], table["end"] = shape, fingertip, palm, end
        return table


@functools.cache
def trained_scorer() -> Scorer:
    with files(__package__).joinpath("scorer.npz").open("rb") as file, np.load(file) as arrays:
        return Scorer(*(arrays[name] for name in Scorer._fields))

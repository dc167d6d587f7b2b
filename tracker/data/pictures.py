"""From the decoder and the detector: each camera's picture, and what was found in it."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from tracker.geometry.view import View
from tracker.types import Array


class Picture(NamedTuple):
    """One camera's new frame. Its pixels are good until the next frame set."""

    t: float
    grey: Array
    view: View


class Decoded(NamedTuple):
    """A frame set, ready to track. Its times never jump."""

    now: float
    cameras: int
    pictures: Mapping[int, Picture]  # by camera, of those that have a new one
    damaged: Sequence[int]  # the cameras whose JPEG was not whole
    faults: Sequence[str | None]  # as the frame set has them


# A table of possible fingertips, as `kernels/contours.cl` writes it. A row is a `Candidate`.
POINTS = "centre_px", "peak_px", "stretch", "behind"
NUMBERS = "spread", "strength", "height", "rise", "log_pressure", "shape", "fingertip", "palm", "end"
CANDIDATE = np.dtype([(name, "c8") for name in POINTS] + [(name, "f4") for name in NUMBERS])

# How a picture's light compares with its background's.
Light = Literal[
    "unknown",  # there is no background yet
    "steady",
    "changed",  # over most of the picture, but a finger still looks like one: a lamp, flicker
    "misleading",  # so much that the scene's own spots look like fingers
    "blinding",  # to white, or to next to nothing
]


class DifferenceGrid(NamedTuple):
    """How far a whole picture is above its background, at the probes."""

    levels: Array
    background: Array  # at the same probes, and as bright as fingers are
    per_grey: int
    origin_px: complex
    spacing_px: int
    noise_grey: float  # the usual response of an empty place, to compare with a candidate's strength
    unrest_grey: float  # the mean size of the levels


class Lasting(NamedTuple):
    """How the empty surface has looked over the last minutes."""

    grey: Array  # a window of the working picture, smoothed, and as bright as fingers are
    origin_px: complex
    taps: Array  # of that smoothing
    reach_px: int  # from the middle of a fingertip to just beyond its edge
    dark: bool


class Detection(NamedTuple):
    """All that was found in one picture."""

    candidates: Array  # of CANDIDATE
    grid: DifferenceGrid
    light: Light
    flooded: bool  # it has too many peaks to list
    swamped: bool  # its noise has leapt so far that it hides fingers
    lasting: Lasting | None = None  # once the first background is learnt
    features: Array | None = None  # what the score was given for each candidate, if that was asked for

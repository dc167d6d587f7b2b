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

ROW_FLOATS, FINGERTIP = CANDIDATE.itemsize // 4, 2 * len(POINTS) + NUMBERS.index("fingertip")

# How a picture's light compares with its background's.
Light = Literal[
    "unknown",  # there is no background yet
    "steady",
    "changed",  # over most of the picture, but a finger still looks like one: a lamp, flicker
    "misleading",  # so much that the scene's own spots look like fingers
    "blinding",  # to white, or to next to nothing
]


class Probes:
    """The response, the difference and the background, each on one sparse grid."""

    __slots__ = "_data", "_grids", "_shape"

    def __init__(self, data: bytes, shape: tuple[int, ...]) -> None:
        self._data, self._shape = data, shape
        self._grids: Array | None = None

    def __repr__(self) -> str:
        return f"Probes({self._shape})"

    @property
    def grids(self) -> Array:
        if self._grids is None:
            self._grids = np.ndarray(self._shape, np.int16, self._data)
        return self._grids


class DifferenceGrid(NamedTuple):
    """How far a whole picture is above its background, at the probes."""

    probes: Probes
    per_grey: int
    origin_px: complex
    spacing_px: int
    noise_grey: float  # the usual response of an empty place, to compare with a candidate's strength
    unrest_grey: float  # the mean size of the levels

    @property
    def levels(self) -> Array:
        return np.asarray(self.probes.grids[1])

    @property
    def background(self) -> Array:
        """It is as bright as fingers are."""
        return np.asarray(self.probes.grids[2])


class Lasting(NamedTuple):
    """How the empty surface has looked over the last minutes."""

    grey: Array  # a window of the working picture, smoothed, and as bright as fingers are
    origin_px: complex
    taps: Array  # of that smoothing
    reach_px: int  # from the middle of a fingertip to just beyond its edge
    dark: bool


class Detection(NamedTuple):
    """All that was found in one picture."""

    table: bytes  # of CANDIDATE
    grid: DifferenceGrid
    light: Light
    flooded: bool  # it has too many peaks to list
    swamped: bool  # its noise has leapt so far that it hides fingers
    lasting: Lasting | None = None  # once the first background is learnt
    features: Array | None = None  # what the score was given for each candidate, if that was asked for

    @property
    def candidates(self) -> Array:
        return np.frombuffer(self.table, CANDIDATE)

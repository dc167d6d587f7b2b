"""What a back end does. All give the same planes, and the same scores to within rounding.

`docs/how-it-works.md` has the formulas.
"""

from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

import numpy as np

from tracker.detect.binarize.layout import Layout
from tracker.detect.contours.scorer import Scorer
from tracker.types import Array

FULL_RATE = 1 << 16  # the background takes the new frame whole


class Findings(NamedTuple):
    """The candidates of one frame, in reading order, and a sparse sample of all the rest."""

    candidates: Array
    probes: Array  # response, difference and background, on a grid. They are good until the next frame
    mean_sizes: tuple[float, float]  # of the probes' response and difference: a quick test of a calm frame
    flooded: bool  # there were too many peaks, so none is listed


# A square that must not be learnt as it looks, in plane coordinates.
# `level` is the difference of its surroundings, which a pixel aims for when it is first held.
# `light` is their brightness, which that aim then follows: a sum of differences would drift.
# `absorb` asks for the opposite: take it into the background at once.
HOLD = np.dtype([(name, np.int32) for name in ("x", "y", "level", "light", "absorb")])
NO_HOLDS = np.empty(0, HOLD)


class Planes(NamedTuple):
    """The whole window, for people and tests."""

    mask: Array
    background: Array


class Binarizer(Protocol):
    """One camera's buffers and arithmetic. Learning applies to the frame submitted last."""

    def submit(self, frame: Array) -> None: ...

    def collect(self) -> Findings: ...

    def set_thresholds(self, plane: Array) -> None: ...

    def blend(self, holds: Array, rate: int, limit: int, heal: int) -> None:
        """Move the background by `rate` of the difference, at most `limit` (both in 1 / FULL_RATE).

        Where it has a bump of more than `heal` that the frame lacks, drop the bump at once.
        """

    def set_background(self, plane: Array) -> None: ...

    def fill_ring(self) -> None:
        """Set every sample of the ring to the background."""

    def store(self, holds: Array, slot: int) -> None:
        """Put the frame into the ring."""

    def estimate(self, rows: range, steps: int) -> None:
        """Set these rows of the background to the ring's mean, after `steps` towards its median."""

    def background(self) -> Array:
        """Return its window."""

    def planes(self) -> Planes: ...


class Backend(Protocol):
    """What makes binarizers: an OpenCL device, or OpenCV."""

    name: str
    scorer: Scorer
    fault: str | None  # why it stands in for another
    in_driver: AbstractContextManager[object]  # entered for each call that a driver may crash or hang in

    def binarizer(self, layout: Layout, ring_samples: int, axes_px: Array) -> Binarizer:
        """`axes_px` has, for each pixel of a plane, a fingertip's width along the surface's x and y."""

"""What a back end does. Both give the same integers; `docs/how-it-works.md` has the formulas."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from tracker.detect.binarize.layout import Layout
from tracker.types import Array

FULL_RATE = 1 << 16  # the background takes the new frame whole


class Patches(NamedTuple):
    """The lit patches of one frame, in reading order, and a sparse sample of all the rest.

    The arrays are only good until the next frame.
    """

    peaks: list[int]  # where each patch is centred, as an offset into a plane
    response: Array  # a row for each peak: the square of side 2 * reach + 1 around it
    difference: Array  # likewise, of side 2 * radius + 1
    background: Array
    probes: Array  # response, difference and background, on a grid
    flooded: bool  # there were too many peaks, so none is listed


class Hold(NamedTuple):
    """A patch that must not be learnt as it looks, in plane coordinates."""

    x: int
    y: int
    level: int  # the difference of its surroundings, which a pixel aims for when it is first held
    light: int  # their brightness, which that aim then follows: a sum of differences would drift
    absorb: bool = False  # the opposite: take it into the background at once


class Planes(NamedTuple):
    """The whole window, for people and tests."""

    mask: Array
    background: Array


class Binarizer(Protocol):
    """One camera's buffers and arithmetic. Learning applies to the frame submitted last."""

    def submit(self, frame: Array) -> None: ...

    def collect(self) -> Patches: ...

    def set_thresholds(self, plane: Array) -> None: ...

    def blend(self, holds: Sequence[Hold], rate: int, limit: int, heal: int) -> None:
        """Move the background by `rate` of the difference, at most `limit` (both in 1 / FULL_RATE).

        Where it has a bump of more than `heal` that the frame lacks, drop the bump at once.
        """

    def fill_ring(self) -> None:
        """Set every sample of the ring to the background."""

    def store(self, holds: Sequence[Hold], slot: int) -> None:
        """Put the frame into the ring."""

    def estimate(self, rows: range, steps: int) -> None:
        """Set these rows of the background to the ring's mean, after `steps` towards its median."""

    def planes(self) -> Planes: ...


class Backend(Protocol):
    """What makes binarizers: an OpenCL device, or OpenCV."""

    name: str
    fault: str | None  # why it stands in for another
    in_driver: AbstractContextManager[object]  # entered for each call that a driver may crash or hang in

    def binarizer(self, layout: Layout, ring_samples: int) -> Binarizer: ...

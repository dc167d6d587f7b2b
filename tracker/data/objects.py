"""From the stages for tags and for blobs."""

from typing import NamedTuple

from tracker.types import State


class ObjectTrack(NamedTuple):
    """One tagged object, before smoothing."""

    id: int
    marker: int
    state: State
    centre_mm: complex
    axis: complex  # its turn from 1, clockwise
    t: float  # when it was there
    cancelled: bool = False


class Outline(NamedTuple):
    """The place, direction and size of a thing."""

    centre_mm: complex
    doubled_axis: (
        complex  # at twice the angle of its length, since it has no front. It is 0 for a round thing
    )
    major_mm: float
    minor_mm: float


class BlobTrack(NamedTuple):
    """One thing with no tag, before smoothing."""

    id: int
    state: State
    outline: Outline
    t: float
    cancelled: bool = False

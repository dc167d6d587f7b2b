"""All that flows back: what one frame set leaves for the next, and what one run leaves for another."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tracker.data.conditions import Judgement
from tracker.data.fingers import Observation, Track, Verdict
from tracker.types import Array


class KeepOut(NamedTuple):
    """Where one camera's background must not learn as usual."""

    held_px: list[complex]  # under fingers
    absorb_px: list[complex]  # under what has lain too long to be one
    tags_px: Array | None = None  # the corners of what each printed tag covers, as whole x and y


class Followed(NamedTuple):
    """What is known of the fingers in one frame set. Both mappings have each camera that had a picture."""

    tracks: list[Track]
    verdicts: Mapping[int, list[Verdict]]
    keep_out: Mapping[int, KeepOut]


class Feedback(NamedTuple):
    """What the next frame set starts from."""

    judgement: Judgement
    keep_out: Mapping[int, KeepOut] = {}  # for each camera that had a picture
    observations: Sequence[Observation] = ()
    tracks: Sequence[Track] = ()


class Learnt(NamedTuple):
    """What one camera's detector knows of the empty surface."""

    background_grey: Array  # as the working picture
    frames: int  # that went into it
    noise_grey: float
    local_noise: Array  # on a coarse grid, in times that


class Checkpoint(NamedTuple):
    """What a tracker needs to go on from the middle of another's run. By default, it starts afresh."""

    learnt: Mapping[int, Learnt] = {}  # by camera
    usual_fingers: Mapping[int, list[tuple[float, float, float]]] = {}  # by camera: see `UsualFinger.cells`
    down_mm: Mapping[int, complex] = {}  # by id
    next_id: int = 1
    next_object_id: int = 1  # a recording has none: its objects are found afresh
    next_blob_id: int = 1

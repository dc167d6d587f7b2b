"""What the stages hand to one another. It is all plain data: it can be printed, compared and stored.

A point is a complex number, x + yj, so that distance is `abs(a - b)`. Names carry the unit.
Candidates, contacts and tracks are in `touches/data.py`.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Frame = Array | bytes  # a picture, or one JPEG as a webcam sends it
Size = tuple[int, int]  # width, height
State = Literal["down", "move", "up"]

MAX_CAMERAS = 7  # the wire format has a bit for each
MAX_SIDE_PX = 8192


class FrameSet(NamedTuple):
    """What the cameras have at one moment: for each a frame, or None for nothing new."""

    frames: Sequence[Frame | None]
    times: Sequence[float]
    born: float | None = None  # live: when the oldest of the frames was taken, by time.monotonic
    dropped: Sequence[int] = ()  # live: for each camera, the frames lost since its last one


# A table of possible fingertips, as `kernels/contours.cl` writes it. A row is a `Candidate`.
CANDIDATE = np.dtype(
    [(name, "c8") for name in ("centre_px", "stretch")]
    + [(name, "f4") for name in ("spread", "strength", "height", "firmness", "shape", "likeness", "palm")]
)


class Glow(NamedTuple):
    """How far a whole picture is above its background, on a coarse grid."""

    levels: Array
    per_grey: int
    origin_px: complex
    spacing_px: int
    noise_grey: float  # the usual response of an empty place, to compare with a candidate's strength
    upset: bool  # nothing can be seen in it: a flash, a covered lens, noise
    relit: bool  # its light is nothing like the background's, so the scene itself looks new
    crowded: bool  # it has more spots than can be followed


class Detection(NamedTuple):
    """All that one camera found in one frame."""

    camera: int
    t: float
    candidates: Array  # of CANDIDATE
    glow: Glow


class KeepOut(NamedTuple):
    """Where one camera's background must not learn as usual. It is all that flows backwards."""

    held_px: list[complex]  # under fingers
    absorb_px: list[complex]  # under what has lain too long to be one


class Learnt(NamedTuple):
    """What one camera's detector knows of the empty surface."""

    background_grey: Array  # as the working picture
    frames: int  # that went into it
    noise_grey: float
    local_noise: Array  # on a coarse grid, in times that


class Checkpoint(NamedTuple):
    """What a tracker needs to go on from the middle of another's run."""

    learnt: Mapping[int, Learnt]  # by camera
    usual_fingers: Mapping[int, list[tuple[float, float, float]]]  # by camera: see `UsualFinger.cells`
    down_mm: Mapping[int, complex]  # by id
    next_id: int


class Concern(NamedTuple):
    """A reason why a touch may not arrive in the right place."""

    kind: Literal["blind", "saturated", "moved", "lost", "unmarked", "cut off", "disagree"]
    cameras: tuple[int, ...]
    amount: float  # millimetres, or the share of the surface that is cut off
    corners: tuple[str, ...] = ()  # of an unmarked camera's part of the surface: where it needs marks


class Standing(NamedTuple):
    """What the watch thinks of the cameras."""

    concerns: tuple[Concern, ...] = ()
    watched: frozenset[int] = frozenset()  # those whose knocks would show
    realigned_mm: Mapping[int, float] = {}  # by camera: how far its correction moves a touch, at most


class _Six(NamedTuple):
    id: int
    state: State
    x: float
    y: float
    cameras: tuple[int, ...]
    cancelled: bool = False


class Touch(_Six):
    """One finger in one frame. `x` and `y` run from 0 to 1 from the top left.

    It unpacks and compares as a tuple of six. The contact's size and angle are attributes beside those.
    """

    major_mm: float = 0.0
    minor_mm: float = 0.0
    angle: float = 0.0  # degrees from 0 to 180, clockwise from the x axis to its length

    def _replace(self, **changes: Any) -> Self:
        changed = super()._replace(**changes)
        vars(changed).update(vars(self))
        return changed

"""What the stages hand to one another. It is all plain data: it can be printed, compared and stored.

A point is a complex number, x + yj, so that distance is `abs(a - b)`. Names carry the unit.
A stage's result is a table with a row for each finger, so that many cost little more than few.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Size = tuple[int, int]  # width, height
State = Literal["down", "move", "up"]

MAX_CAMERAS = 7  # the wire format has a bit for each
MAX_SIDE_PX = 8192


class FrameSet(NamedTuple):
    """What the cameras have at one moment: for each a frame, or None for nothing new."""

    frames: Sequence[Array | None]
    times: Sequence[float]
    born: float | None = None  # live: when the oldest of the frames was taken, by time.monotonic
    dropped: Sequence[int] = ()  # live: for each camera, the frames lost since its last one


# A contact's outline is kept as its second moments, since those can be averaged. `spread` is the sum of the
# variances along its two axes. `stretch` is their difference, turned by twice the angle of the longer one.

# A possible fingertip in one camera's working picture. `kernels/contours.cl` writes the same record.
CANDIDATE = np.dtype(
    [
        ("centre_px", np.complex64),
        ("stretch", np.complex64),  # in fingertip widths, squared, as the surface lies
        ("spread", np.float32),
        ("strength", np.float32),  # grey levels by which it stands out in its flattest direction
        ("height", np.float32),  # grey levels above the background
        (
            "firmness",
            np.float32,
        ),  # the log of the strength that a usual fingertip, pressed as hard, would have
        ("shape", np.float32),  # log odds that it is a fingertip, if nothing is known of the rig's fingers
        ("likeness", np.float32),  # the same, if it is as firm as they are
        ("palm", np.float32),  # log odds that it is part of a contact that is wider than a thumb
    ]
)

# A candidate, placed on the surface.
CONTACT = np.dtype(
    [
        ("centre_mm", np.complex128),
        ("trust", np.float64),  # 0 to 1: how well this camera places it
        ("score", np.float64),  # log odds that it is a fingertip
        ("candidate", CANDIDATE),
    ]
)


class Glow(NamedTuple):
    """How far a whole picture is above its background, on a coarse grid."""

    grey: Array
    origin_px: complex
    spacing_px: int
    upset: bool  # nothing can be seen in it: a flash, a covered lens, noise


class Detection(NamedTuple):
    """All that one camera found in one frame."""

    camera: int
    t: float
    candidates: Array  # of CANDIDATE
    glow: Glow


class Observation(NamedTuple):
    """One camera's contacts in one frame."""

    camera: int
    t: float
    contacts: Array  # of CONTACT
    glow: Glow


class Tracks(NamedTuple):
    """The fingers as all the cameras have followed them, before smoothing. Each field is a column."""

    id: Array  # rising. An id goes down in the first table that has it
    ending: Array  # an Ending
    position_mm: Array
    t: Array  # when it was there
    velocity_mm_s: Array
    spread_mm2: Array
    stretch_mm2: Array
    cameras: Array  # a bit for each that sees it

    @classmethod
    def none(cls) -> Self:
        return cls(*[np.zeros(0)] * len(cls._fields))


class Ending(IntEnum):
    """Whether a track ends in this frame, and how."""

    NONE = 0
    LIFT = 1
    CANCEL = 2


class KeepOut(NamedTuple):
    """Where one camera's background must not learn as usual. It is all that flows backwards."""

    held_px: Array  # under fingers
    absorb_px: Array  # under what has lain too long to be one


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

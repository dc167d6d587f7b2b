"""What the stages hand to one another. It is all plain data: it can be printed, compared and stored.

A point is a complex number, x + yj, so that distance is `abs(a - b)`. Names carry the unit.
"""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any, Literal, NamedTuple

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


class Flaw(StrEnum):
    """Why a candidate may not start a touch."""

    BROAD = "part of a palm or object"
    FAINT = "too faint"
    HOLE = "a dark spot in the background"
    SCENERY = "a bright spot or edge in the background"
    SMALL = "too small"
    LARGE = "too large"
    STREAK = "too long"
    OUTSIDE = "off the surface"
    UNSETTLED = "the light is changing"


class Candidate(NamedTuple):
    """A possible fingertip in one camera's working picture."""

    centre_px: complex
    peak_px: tuple[int, int]  # row and column
    strength: float  # grey levels by which it stands out in its flattest direction
    height: float  # grey levels above the background
    weak: bool  # it is not far above the threshold
    width_px: float
    length_px: float
    flaw: Flaw | None


class Glow(NamedTuple):
    """How far a whole picture is above its background, on a coarse grid."""

    grey: Array
    origin_px: complex
    spacing_px: int
    unsettled: bool  # the background is being learnt anew


class Detection(NamedTuple):
    """All that one camera found in one frame."""

    camera: int
    t: float
    candidates: Sequence[Candidate]
    glow: Glow


class Contact(NamedTuple):
    """A candidate, placed on the surface."""

    candidate: Candidate
    centre_mm: complex
    trust: float  # 0 to 1: how well this camera places it
    flaw: Flaw | None


class Observation(NamedTuple):
    """One camera's contacts in one frame."""

    camera: int
    t: float
    contacts: Sequence[Contact]
    glow: Glow


class Track(NamedTuple):
    """One finger as all the cameras have followed it, before smoothing."""

    id: int
    state: State
    position_mm: complex
    t: float  # when it was there
    velocity_mm_s: complex  # 0 while no camera sees it
    cameras: tuple[int, ...]
    cancelled: bool


class KeepOut(NamedTuple):
    """Where one camera's background must not learn as usual. It is all that flows backwards."""

    held_px: Sequence[complex]  # under fingers
    absorb_px: Sequence[complex]  # under what has lain too long to be one


class Touch(NamedTuple):
    """One finger in one frame. `x` and `y` run from 0 to 1 from the top left."""

    id: int
    state: State
    x: float
    y: float
    cameras: tuple[int, ...]
    cancelled: bool = False

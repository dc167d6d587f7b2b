"""What the stages hand to one another.

A point is a complex number, x + yj: distance is `abs(a - b)`, and for a few dozen points
that is many times faster than numpy. Names carry the unit.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal, NamedTuple

from numpy.typing import NDArray

Array = NDArray[Any]
Size = tuple[int, int]  # width, height

MAX_CAMERAS = 7  # the wire format has a bit for each


class Touch(NamedTuple):
    """One finger in one frame. `x` and `y` run from 0 to 1 from the top left."""

    id: int
    state: Literal["down", "move", "up"]
    x: float
    y: float
    cameras: tuple[int, ...]
    cancelled: bool = False


class Shot(NamedTuple):
    """What the cameras have at one moment: for each a grey frame, or None for nothing new."""

    frames: Sequence[Array | None]
    times: Sequence[float]
    born: float | None = None  # live: when the oldest of the frames was taken, by time.monotonic
    dropped: Sequence[int] = ()  # live: for each camera, the frames lost since its last one


class Flaw(StrEnum):
    """Why a lit spot may not start a touch."""

    BROAD = "part of a palm or object"
    FAINT = "too faint"
    HOLE = "a dark spot in the background"
    SCENERY = "a bright spot or edge in the background"
    SMALL = "too small"
    LARGE = "too large"
    STREAK = "too long"
    OUTSIDE = "off the surface"
    UNSETTLED = "the light is changing"


@dataclass(slots=True)
class Blob:
    """A possible fingertip as one camera sees it."""

    centre_px: complex  # in the working picture
    centre_mm: complex
    strength: float  # grey levels by which it stands out in its flattest direction
    height: float  # grey levels above the background
    weak: bool  # it is not far above the threshold
    trust: float  # 0 to 1: how well this camera places it
    flaw: Callable[[], Flaw | None]  # on demand: a blob that continues a touch seldom needs it


@dataclass(slots=True)
class Sight:
    """All that one camera found in one frame."""

    camera: int
    t: float
    blobs: list[Blob]
    hidden: Callable[[Blob, Blob], bool]  # given a finger's last and best blob: is it covered, not lifted?

"""What goes into the tracker, and what comes out. `data/` has what lies between."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from numpy.typing import NDArray

Array = NDArray[Any]
Frame = Array | bytes  # a picture, or one JPEG as a webcam sends it
Size = tuple[int, int]  # width, height
State = Literal["down", "move", "up"]

MAX_CAMERAS = 7  # the wire format has a bit for each
MAX_SIDE_PX = 8192  # more than any camera for this has: 8K is 7680
JUMP_GREY = 4  # the least change of light that counts: above a dark picture's noise
FLICKER = 1 / 8  # of the light: the background copes with a smaller swing
WHITE_GREY = 250  # compression leaves a saturated pixel a few levels short of 255


class FrameSet(NamedTuple):
    """What the cameras have at one moment: for each a frame, or None for nothing new."""

    frames: Sequence[Frame | None]
    times: Sequence[float]
    born: float | None = None  # live: when the oldest of the frames was taken, by time.monotonic
    dropped: Sequence[int] = ()  # live: for each camera, the frames lost since its last one
    faults: Sequence[str | None] = ()  # live: for each camera, what is known to be wrong with its device


class Touch(NamedTuple):
    """One finger in one frame. `x` and `y` run from 0 to 1 from the top left."""

    id: int
    state: State
    x: float
    y: float
    cameras: tuple[int, ...]
    cancelled: bool = False
    major_mm: float = 0.0
    minor_mm: float = 0.0
    angle: float = 0.0  # degrees from 0 to 180, clockwise from the x axis to its length


class TaggedObject(NamedTuple):
    """One printed tag in one frame. `id`, `state`, `x`, `y` and `cancelled` are as for a touch."""

    id: int
    marker: int  # the tag's number
    state: State
    x: float
    y: float
    angle: float  # degrees from 0 to 360, clockwise. At 0 its top edge is towards the top of the surface
    cancelled: bool = False


class Blob(NamedTuple):
    """One thing with no tag, in one frame. Its fields are as for a touch."""

    id: int
    state: State
    x: float
    y: float
    major_mm: float
    minor_mm: float
    angle: float
    cancelled: bool = False


class Things(NamedTuple):
    """What lies on the surface, besides fingers. Each is None unless the config asks for it."""

    objects: Sequence[TaggedObject] | None = None
    blobs: Sequence[Blob] | None = None

    @property
    def all(self) -> list[TaggedObject | Blob]:
        return [*(self.objects or ()), *(self.blobs or ())]

    def changed(self, change: Callable[[Sequence[Any]], Sequence[Any]]) -> "Things":
        """Return them with one change to each kind."""
        return Things._make(each and change(each) for each in self)

    def lying(self) -> "Things":
        return self.changed(lambda some: [each for each in some if each.state != "up"])

    def then(self, later: "Things") -> "Things":
        pairs = zip(self, later, strict=True)
        return Things._make([*one, *(other or ())] if one else other for one, other in pairs)

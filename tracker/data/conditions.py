"""From the judge: the state that each camera is in. `condition/states.py` holds the changes between them."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Literal, NamedTuple

from tracker.data.pictures import Picture
from tracker.geometry.rig import Rig

SOUND_MM = 30  # about the spacing of the places at which a shift is measured


class CameraState(StrEnum):
    """`docs/camera-states.md` draws them."""

    ABSENT = "absent"
    SETTLING = "settling"
    TRACKING = "tracking"
    BLIND = "blind"
    MOVED = "moved"


FaultKind = Literal[
    "source", "starting", "stalled", "damaged",
    "blinded", "dark", "dazzled", "covered",
    "shifted", "moved", "lost", "disagree", "swapped", "doubled",
    "unmarked", "cut off", "masked", "crowded", "other light",
]  # fmt: skip


class Fault(NamedTuple):
    """A reason why a touch may not arrive in the right place."""

    kind: FaultKind
    text: str  # it names the camera, and the remedy
    amount: float = 0  # millimetres, or a share of the surface
    silences: bool = False  # its touches would miss by more than half a fingertip
    sound_mm: tuple[complex, ...] = ()  # of a camera that has shifted: near these places, it is off by less


# What the detector does with a camera's background, before its next frame.
Learning = Literal[
    "learn",
    "hold",  # a flash would spoil it
    "restart",  # the light is another now
    "discard",  # the view is another now, so the buffers go too
]


class Condition(NamedTuple):
    """One camera, in one frame set. The other stages act on nothing else that is known of it."""

    state: CameraState = CameraState.ABSENT
    faults: tuple[Fault, ...] = ()
    background: Learning = "hold"
    forgotten: bool = False  # what it saw before counts no more: a finger that only it saw is cancelled
    resumed: bool = False  # its first picture after a stall: a finger that has gone was not seen to lift
    sound_mm: tuple[complex, ...] = ()  # near these, a touch may begin though the camera is settling

    def is_sound_at(self, place_mm: complex) -> bool:
        return any(abs(each - place_mm) < SOUND_MM for each in self.sound_mm)

    @property
    def view_changed(self) -> bool:
        """Whether this picture's candidates are the scene itself."""
        return self.background == "discard"

    @property
    def sees(self) -> bool:
        """Whether a thing that it does not show has really gone."""
        return self.state not in (CameraState.ABSENT, CameraState.BLIND) and not self.is_silenced

    @property
    def is_silenced(self) -> bool:
        """Whether it is so far off that nothing that it sees may be sent."""
        return self.state is CameraState.MOVED and self.forgotten


class Placement(NamedTuple):
    """What is known of a camera's place in its mount."""

    watched: bool = False  # a knock would show
    realigned_mm: float = 0  # how far its correction moves a touch, at most


class Judgement(NamedTuple):
    """The judge's word on all the cameras."""

    rig: Rig  # with the corrections that count from the next frame set on
    conditions: Sequence[Condition] = ()  # by camera
    placements: Mapping[int, Placement] = {}
    backgrounds: Mapping[int, Picture] = {}  # a picture to start from, for some whose background is discarded

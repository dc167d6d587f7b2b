"""A V4L2 camera's controls: set, read back, and held against whatever changes them."""

import contextlib
from typing import NamedTuple

import videodev2 as v4l2

from tracker.capture.cameras.node import Mode, Node
from tracker.config import Camera


class Control(NamedTuple):
    """One key of the config."""

    number: int
    unit: float
    automatic: int  # the control that overrides it
    manual: int  # and that one's value for not doing so


CONTROLS = {
    "exposure_ms": Control(v4l2.V4L2_CID_EXPOSURE_ABSOLUTE, 0.1, v4l2.V4L2_CID_EXPOSURE_AUTO, 1),
    "gain": Control(v4l2.V4L2_CID_GAIN, 1, v4l2.V4L2_CID_AUTOGAIN, 0),
    "focus": Control(v4l2.V4L2_CID_FOCUS_ABSOLUTE, 1, v4l2.V4L2_CID_FOCUS_AUTO, 0),
}
VARIABLE_RATE = v4l2.V4L2_CID_EXPOSURE_AUTO_PRIORITY
# The first two change the picture whenever a hand comes. The last lowers the frame rate in the dark.
ALWAYS_OFF = {
    v4l2.V4L2_CID_FOCUS_AUTO: "automatic focus",
    v4l2.V4L2_CID_AUTO_WHITE_BALANCE: "automatic white balance",
    VARIABLE_RATE: "a variable frame rate",
}
# A step of the PS3 Eye's exposure is two rows. By height: the steps of a frame, blanking included.
PS3_EYE_STEPS = {480: 510 / 2, 240: 278 / 2}


def _exposure(node: Node, mode: Mode, fps: float) -> Control:
    """Older drivers count in steps of no set length. Unless we know better, all of them make one frame."""
    usual, limits = CONTROLS["exposure_ms"], node.limits(v4l2.V4L2_CID_EXPOSURE)
    if node.limits(usual.number) or not limits or limits[1] <= 0:
        return usual
    ps3_eye = node.driver == "ov534" and limits == (0, 255)  # the driver's other sensor has other limits
    steps = PS3_EYE_STEPS.get(mode.size[1], limits[1]) if ps3_eye else limits[1]
    return usual._replace(number=v4l2.V4L2_CID_EXPOSURE, unit=1000 / fps / steps)


class Controls:
    """`ranges` are in the config's units."""

    def __init__(self, node: Node, mode: Mode, fps: float) -> None:
        self._node, self._held = node, dict[int, tuple[int, str]]()
        self._found: dict[int, int | None] = {}  # each that was set, as it was before
        self._has_trigger = "arducam" in node.card.lower()  # there VARIABLE_RATE switches an external trigger
        self.by_key = CONTROLS | {"exposure_ms": _exposure(node, mode, fps)}
        self.ranges = {
            key: (limits[0] * each.unit, limits[1] * each.unit)
            for key, each in self.by_key.items()
            if (limits := node.limits(each.number))
        }

    @property
    def triggered(self) -> bool:
        return self._has_trigger and bool(self._read(VARIABLE_RATE))

    def apply(self, settings: Camera) -> dict[str, float | None]:
        """Return what it has of each that the config sets. Cameras accept values that they do not apply."""
        self._held, got = {}, dict[str, float | None]()
        for number, name in ALWAYS_OFF.items():
            if not (number == VARIABLE_RATE and self._has_trigger):
                self._hold(number, 0, name)
        if settings.exposure_ms:  # or the gain would adapt in its place
            self._hold(CONTROLS["gain"].automatic, CONTROLS["gain"].manual, "automatic gain")
        for key, value in settings.controls.items():
            control = self.by_key[key]
            self._hold(control.automatic, control.manual, f"automatic {key.removesuffix('_ms')}")
            steps = self._hold(control.number, round(value / control.unit), f"another {key}")
            got[key] = None if steps is None else steps * control.unit
        return got

    def changed(self) -> str | None:
        """Name the first that is no longer as it was left."""
        return next(
            (name for number, (value, name) in self._held.items() if self._read(number) not in (value, None)),
            None,
        )

    def restore(self) -> None:
        """They outlive the opening, so one that is no longer set would keep our last value."""
        for number, value in reversed(self._found.items()):
            with contextlib.suppress(OSError):
                if value is not None:
                    self._node.set(number, value)

    def _hold(self, number: int, value: int, name: str) -> int | None:
        if number not in self._found:
            self._found[number] = self._read(number)
        with contextlib.suppress(OSError):
            self._node.set(number, value)
        if (got := self._read(number)) is not None:
            self._held[number] = got, name
        return got

    def _read(self, number: int) -> int | None:
        try:
            return self._node.get(number)
        except OSError:
            return None

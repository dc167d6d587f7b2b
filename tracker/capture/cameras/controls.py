"""A V4L2 camera's controls: set, read back, and held against whatever changes them."""

import contextlib
from typing import NamedTuple

import videodev2 as v4l2

from tracker.capture.cameras.node import Node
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
# The first two change the picture whenever a hand comes. The last lowers the frame rate in the dark.
ALWAYS_OFF = {
    v4l2.V4L2_CID_FOCUS_AUTO: "automatic focus",
    v4l2.V4L2_CID_AUTO_WHITE_BALANCE: "automatic white balance",
    v4l2.V4L2_CID_EXPOSURE_AUTO_PRIORITY: "a variable frame rate",
}


class Controls:
    """`ranges` are in the config's units."""

    def __init__(self, node: Node) -> None:
        self._node, self._held = node, dict[int, tuple[int, str]]()
        self._found: dict[int, int | None] = {}  # each that was set, as it was before
        self.ranges = {
            key: (limits[0] * each.unit, limits[1] * each.unit)
            for key, each in CONTROLS.items()
            if (limits := node.limits(each.number))
        }

    def apply(self, settings: Camera) -> dict[str, float | None]:
        """Return what it has of each that the config sets. Cameras accept values that they do not apply."""
        self._held, got = {}, dict[str, float | None]()
        for number, name in ALWAYS_OFF.items():
            self._hold(number, 0, name)
        for key, value in settings.controls.items():
            control = CONTROLS[key]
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

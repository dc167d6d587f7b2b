"""A touchscreen of this machine, by the kernel's multi-touch protocol B."""

import importlib.util
import itertools
import os
import stat
import struct
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from tracker.output.dialects import Changes, Touchscreen
from tracker.output.links import Link, LinkError
from tracker.output.panel import Panel
from tracker.types import Touch

# From linux/input.h, so that the dialect needs no python-evdev.
EVENT = struct.Struct("llHHi")
EV_KEY, EV_ABS, BTN_TOUCH, INPUT_PROP_DIRECT, BUS_VIRTUAL = 1, 3, 0x14A, 1, 6
X, Y, SLOT, MAJOR, MINOR, ORIENTATION = 0, 1, 0x2F, 0x30, 0x31, 0x34
MT_X, MT_Y, TOOL, TRACKING_ID = 0x35, 0x36, 0x37, 0x39
FINGER, PALM, LAST_TRACKING_ID = 0, 2, 0xFFFF
REPORT = 0, 0, 0

NODE = "dev/uinput"
# The node is there before its module is. udev gives it its group only at boot, or once the module is loaded.
APPLY_RULE = "sudo modprobe uinput && sudo udevadm trigger --sysname-match=uinput"

Event = tuple[int, int, int]


def uinput_lack(root: Path = Path("/")) -> str | None:
    """Say what this machine lacks, and the remedy."""
    if not importlib.util.find_spec("evdev"):
        return "The output uinput needs python-evdev. Install it: see docs/outputs.md."
    if not (root / NODE).exists():
        return f"There is no /{NODE}. Run: {APPLY_RULE}"
    if not os.access(root / NODE, os.R_OK | os.W_OK):
        if not (node := (root / NODE).stat()).st_gid or not node.st_mode & stat.S_IWGRP:
            return f"/{NODE} is still root's alone. With the udev rule in place, run: {APPLY_RULE}"
        return f"/{NODE} is not ours to use. Join the group twintouch, and log in again."
    return None


class Events(Touchscreen):
    """The kernel leaves out the values that have not changed, and the frames that are empty."""

    def __init__(self, panel: Panel) -> None:
        super().__init__()
        self._panel, self._ids = panel, itertools.cycle(range(LAST_TRACKING_ID + 1))
        self._tracking: dict[int, int] = {}

    def encode(self, listed: Mapping[int, Touch], t: float) -> list[bytes]:
        events = self._events(changes) if any(changes := self.changes(listed)) else ()
        return [b"".join(EVENT.pack(0, 0, *each) for each in events)]

    def _events(self, changes: Changes) -> Iterator[Event]:
        for slot, touch in changes.ended.items():
            if touch.cancelled:  # it becomes a palm before it lifts, so that it is no click
                yield from ((EV_ABS, SLOT, slot), (EV_ABS, TOOL, PALM), REPORT)
        for slot in changes.ended:
            del self._tracking[slot]
            yield from ((EV_ABS, SLOT, slot), (EV_ABS, TRACKING_ID, -1))
        for slot, touch in changes.down.items():
            if slot not in self._tracking:
                self._tracking[slot] = next(self._ids)
            yield from ((EV_ABS, *axis) for axis in self._axes(slot, touch))
        yield EV_KEY, BTN_TOUCH, bool(changes.down)
        for oldest in itertools.islice(changes.down.values(), 1):
            yield from ((EV_ABS, *axis) for axis in zip((X, Y), self._panel.place(oldest), strict=True))
        yield REPORT

    def _axes(self, slot: int, touch: Touch) -> list[tuple[int, int]]:
        panel, (x, y) = self._panel, self._panel.place(touch)
        return [
            # The tool comes first: libinput drops a touch that begins while its slot still says palm.
            *((SLOT, slot), (TOOL, FINGER), (TRACKING_ID, self._tracking[slot]), (MT_X, x), (MT_Y, y)),
            *((MAJOR, panel.length(touch.major_mm)), (MINOR, panel.length(touch.minor_mm))),
            (ORIENTATION, round(panel.angle(touch)) - 90),  # clockwise from the y axis
        ]


class UinputLink(Link):
    """The device. The kernel removes it when the process dies."""

    quiet_s = 0.5  # a desktop takes about this long to open a new device
    _device: Any

    def __init__(self, panel: Panel) -> None:
        self._panel = panel

    def open(self) -> None:
        if lack := uinput_lack():
            raise LinkError(lack)
        import evdev

        # No pressure is declared: to Android, a pressure of 0 is a hover.
        panel = self._panel
        lengths = dict.fromkeys((X, MT_X, MAJOR, MINOR), panel.width) | {
            Y: panel.height,
            MT_Y: panel.height,
        }
        ranges = {code: (0, most, panel.per_mm) for code, most in lengths.items()} | {
            SLOT: (0, Events.slots - 1, 0),
            TRACKING_ID: (0, LAST_TRACKING_ID, 0),
            TOOL: (0, PALM, 0),
            ORIENTATION: (-90, 90, 0),
        }
        axes = [(code, evdev.AbsInfo(0, low, high, 0, 0, step)) for code, (low, high, step) in ranges.items()]
        try:
            self._device = evdev.UInput(
                {EV_KEY: [BTN_TOUCH], EV_ABS: axes},
                "twintouch",
                bustype=BUS_VIRTUAL,
                input_props=[INPUT_PROP_DIRECT],
            )
        except (OSError, evdev.UInputError) as error:
            raise LinkError(f"Cannot make a touchscreen: {error}. Run: sudo modprobe uinput") from error

    def write(self, data: bytes) -> float:
        os.write(self._device.fd, data)
        return 0

    def close(self) -> None:
        self._device.close()

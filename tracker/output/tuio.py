"""TUIO 1.1: cursors, and blobs with the contacts' sizes."""

import itertools
import math
import socket
import time
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message_builder import OscMessageBuilder

from tracker.config import Surface
from tracker.output.dialects import Dialect
from tracker.types import Touch

Arguments = tuple[str | float, ...]


class Motion(NamedTuple):
    """A touch and its rates: in display widths and heights, and in whole turns, a second."""

    touch: Touch
    t: float
    velocity: complex = 0j
    acceleration: float = 0.0
    spin: float = 0.0
    spin_acceleration: float = 0.0

    def then(self, touch: Touch, t: float) -> "Motion":
        if (elapsed_s := t - self.t) <= 0:
            return self._replace(touch=touch, t=t)
        velocity = complex(touch.x - self.touch.x, touch.y - self.touch.y) / elapsed_s
        spin = ((touch.angle - self.touch.angle + 90) % 180 - 90) / 360 / elapsed_s
        acceleration = (abs(velocity) - abs(self.velocity)) / elapsed_s
        return Motion(touch, t, velocity, acceleration, spin, (spin - self.spin) / elapsed_s)


class Tuio(Dialect):
    """One bundle for each report. Blobs need the display's size, and without it are left out."""

    capacity = slots = 128

    def __init__(self, display: Surface | None = None) -> None:
        self._display, self._source = display, f"twintouch@{socket.gethostname()}"
        # Clients ignore a number just below the last one, so a restarted sender must start higher.
        self._frames = itertools.count(round(time.time() * 1000))
        self._motions: dict[int, Motion] = {}

    def encode(self, listed: Mapping[int, Touch], t: float) -> bytes:
        self._motions = motions = {
            touch.id: last.then(touch, t) if (last := self._motions.get(touch.id)) else Motion(touch, t)
            for touch in listed.values()
            if not touch.cancelled
        }
        bundle, frame = OscBundleBuilder(IMMEDIATELY), next(self._frames) % (1 << 31)
        self._add(bundle, "/tuio/2Dcur", map(_cursor, motions.values()), frame)
        if display := self._display:
            self._add(bundle, "/tuio/2Dblb", (_blob(each, display) for each in motions.values()), frame)
        return bundle.build().dgram

    def _add(self, bundle: OscBundleBuilder, profile: str, sets: Iterable[Arguments], frame: int) -> None:
        heads: list[Arguments] = [("source", self._source), ("alive", *self._motions)]
        for arguments in (*heads, *sets, ("fseq", frame)):
            message = OscMessageBuilder(profile)
            for argument in arguments:
                message.add_arg(argument)
            bundle.add_content(message.build())


def _cursor(motion: Motion) -> Arguments:
    touch, _, velocity, acceleration, *_ = motion
    return "set", touch.id, float(touch.x), float(touch.y), velocity.real, velocity.imag, acceleration


def _blob(motion: Motion, display: Surface) -> Arguments:
    touch, _, velocity, acceleration, spin, spin_acceleration = motion
    width, height = touch.major_mm / display.width_mm, touch.minor_mm / display.height_mm
    outline = math.radians(touch.angle), width, height, math.pi / 4 * width * height
    return *_cursor(motion)[:4], *outline, velocity.real, velocity.imag, spin, acceleration, spin_acceleration

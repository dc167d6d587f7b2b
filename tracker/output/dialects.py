"""The ways of saying which contacts are down: wire format 1, PenMount 6250 and TUIO 1.1."""

import itertools
import math
import socket
import struct
import time
from collections.abc import Mapping
from typing import Protocol

from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message_builder import OscMessageBuilder

from tracker.config import Rotation
from tracker.output import wire
from tracker.types import Touch

Motion = tuple[float, complex, complex, float]  # t, place, velocity, acceleration


class Dialect(Protocol):
    """Turns the contacts that are down into bytes."""

    capacity: int  # contacts at once
    slots: int  # ids on the line

    def encode(self, listed: Mapping[int, Touch], t: float) -> bytes: ...


def on_panel(touch: Touch, rotation: Rotation, full_scale: int) -> tuple[int, int]:
    """Undo the turn that Android will apply: it takes the panel's natural orientation."""
    x, y = touch.x, touch.y
    for _ in range(rotation // 90):
        x, y = 1 - y, x
    return round(x * full_scale), round(y * full_scale)


class Wire:
    """Wire format 1."""

    capacity, slots = wire.MAX_CONTACTS, 256

    def __init__(self, rotation: Rotation = 0) -> None:
        self._rotation = rotation
        self._sequence = itertools.cycle(range(256))

    def encode(self, listed: Mapping[int, Touch], t: float) -> bytes:
        contacts = [
            wire.Contact(
                slot,
                *on_panel(touch, self._rotation, wire.FULL_SCALE),
                sum(1 << camera for camera in touch.cameras) | wire.CANCELLED * touch.cancelled,
            )
            for slot, touch in listed.items()
        ]
        return wire.encode(wire.Report(next(self._sequence), contacts))


class PenMount:
    """It has no checks beyond one packet, and a lost up leaves a finger down, so ups are repeated."""

    capacity = slots = 12
    DOWN, UP, FULL_SCALE, UP_REPORTS = 0x70, 0x30, 1023, 3

    def __init__(self, rotation: Rotation = 0) -> None:
        self._rotation = rotation
        self._ups_owed = [1] * self.slots  # an earlier sender may have left any of them down
        self._places = [(0, 0)] * self.slots
        self._turns = itertools.cycle(range(self.slots))

    def encode(self, listed: Mapping[int, Touch], t: float) -> bytes:
        packets, turn = [], next(self._turns)
        for slot in range(self.slots):
            touch = listed.get(slot)
            if touch and not touch.cancelled:
                self._places[slot] = on_panel(touch, self._rotation, self.FULL_SCALE)
                self._ups_owed[slot] = self.UP_REPORTS
                packets.append(self._packet(self.DOWN, slot))
            elif self._ups_owed[slot] or slot == turn:
                self._ups_owed[slot] = max(self._ups_owed[slot] - 1, 0)
                packets.append(self._packet(self.UP, slot))
        return b"".join(packets)

    def _packet(self, kind: int, slot: int) -> bytes:
        body = struct.pack("<BHH", kind | slot, *self._places[slot])
        return body + bytes([~sum(body) & 0xFF])


class Tuio:
    """TUIO 1.1 cursors. Velocities are in surface widths and heights a second."""

    capacity = slots = 128

    def __init__(self) -> None:
        self._source = f"twintouch@{socket.gethostname()}"
        # Clients ignore a number just below the last one, so a restarted sender must start higher.
        self._frames = itertools.count(round(time.time() * 1000))
        self._motion: dict[int, Motion] = {}

    def encode(self, listed: Mapping[int, Touch], t: float) -> bytes:
        self._motion = {touch.id: self._moved(touch, t) for touch in listed.values() if not touch.cancelled}
        messages: list[tuple[str | float, ...]] = [("source", self._source), ("alive", *self._motion)]
        for id_, (_, place, velocity, acceleration) in self._motion.items():
            messages.append(("set", id_, place.real, place.imag, velocity.real, velocity.imag, acceleration))
        messages.append(("fseq", next(self._frames) % (1 << 31)))
        bundle = OscBundleBuilder(IMMEDIATELY)
        for arguments in messages:
            message = OscMessageBuilder("/tuio/2Dcur")
            for argument in arguments:
                message.add_arg(argument)
            bundle.add_content(message.build())
        return bundle.build().dgram

    def _moved(self, touch: Touch, t: float) -> Motion:
        place = complex(touch.x, touch.y)
        then, before, old_velocity, acceleration = self._motion.get(touch.id, (-math.inf, place, 0j, 0.0))
        if t <= then:
            return t, place, old_velocity, acceleration
        velocity = (place - before) / (t - then)
        return t, place, velocity, (abs(velocity) - abs(old_velocity)) / (t - then)

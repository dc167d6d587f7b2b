"""The ways of saying which contacts are down, and the two for a serial line."""

import itertools
import struct
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

from tracker.config import Rotation
from tracker.output import wire
from tracker.output.panel import unturned
from tracker.types import Touch


class Dialect(ABC):
    """Turns the contacts that are down into bytes."""

    capacity: int  # contacts at once
    slots: int  # ids on the line

    @abstractmethod
    def encode(self, listed: Mapping[int, Touch], t: float) -> bytes: ...

    def resume(self) -> None:  # noqa: B027 - most list all that is down, and need no memory
        """The far end listens again, and has missed some reports."""


class Changes(NamedTuple):
    """What a touchscreen must say, by slot."""

    down: dict[int, Touch]
    ended: dict[int, Touch]  # as they were last


class Touchscreen(Dialect):
    """A dialect in which a contact stays down until its end is told."""

    capacity = slots = 20  # two pairs of hands. One report then has room for every down and end

    def __init__(self) -> None:
        self._down: dict[int, Touch] = {}

    def resume(self) -> None:
        """What ended meanwhile must not arrive as a late click."""
        self._down = {slot: touch._replace(cancelled=True) for slot, touch in self._down.items()}

    def changes(self, listed: Mapping[int, Touch]) -> Changes:
        down = {slot: touch for slot, touch in listed.items() if not touch.cancelled}
        ended = {slot: listed.get(slot, touch) for slot, touch in self._down.items() if slot not in down}
        self._down = down
        return Changes(down, ended)


def _scaled(touch: Touch, rotation: Rotation, full_scale: int) -> tuple[int, int]:
    x, y = unturned(touch, rotation)
    return round(x * full_scale), round(y * full_scale)


class Wire(Dialect):
    """Wire format 1."""

    capacity, slots = wire.MAX_CONTACTS, 256

    def __init__(self, rotation: Rotation = 0) -> None:
        self._rotation = rotation
        self._sequence = itertools.cycle(range(256))

    def encode(self, listed: Mapping[int, Touch], t: float) -> bytes:
        contacts = [
            wire.Contact(
                slot,
                *_scaled(touch, self._rotation, wire.FULL_SCALE),
                sum(1 << camera for camera in touch.cameras) | wire.CANCELLED * touch.cancelled,
            )
            for slot, touch in listed.items()
        ]
        return wire.encode(wire.Report(next(self._sequence), contacts))


class PenMount(Dialect):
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
                self._places[slot] = _scaled(touch, self._rotation, self.FULL_SCALE)
                self._ups_owed[slot] = self.UP_REPORTS
                packets.append(self._packet(self.DOWN, slot))
            elif self._ups_owed[slot] or slot == turn:
                self._ups_owed[slot] = max(self._ups_owed[slot] - 1, 0)
                packets.append(self._packet(self.UP, slot))
        return b"".join(packets)

    def _packet(self, kind: int, slot: int) -> bytes:
        body = struct.pack("<BHH", kind | slot, *self._places[slot])
        return body + bytes([~sum(body) & 0xFF])

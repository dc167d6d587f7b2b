"""The ways of saying which contacts are down, and the two for a serial line."""

import itertools
import struct
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

from tracker.config import Rotation
from tracker.output import wire, withdrawal
from tracker.output.panel import unturned
from tracker.types import Things, Touch


class Dialect(ABC):
    """Turns the contacts that are down into bytes."""

    capacity: int  # contacts at once
    slots: int  # ids on the line
    rest_s = 0.0  # for which a cancelled contact stays listed
    has_things = False

    @abstractmethod
    def encode(self, listed: Mapping[int, Touch], t: float) -> list[bytes]:
        """Return the packets of one report. An empty one only asks whether the line is there."""

    def encode_with_things(self, listed: Mapping[int, Touch], things: Things, t: float) -> list[bytes]:
        """The things are all that lie on the surface."""
        return self.encode(listed, t)


class Changes(NamedTuple):
    """What a touchscreen must say, by slot."""

    down: dict[int, Touch]
    ended: dict[int, Touch]  # as they were last


class Touchscreen(Dialect):
    """A dialect in which a contact stays down until its end is told.

    It has a true cancel, but X and older Androids take that for a lift. So the contact is withdrawn first.
    """

    capacity = slots = 20  # two pairs of hands. One report then has room for every down and end
    rest_s = withdrawal.REST_S

    def __init__(self) -> None:
        self._down: dict[int, Touch] = {}
        self._withdrawal = withdrawal.Withdrawal(withdrawal.within_display)

    def changes(self, listed: Mapping[int, Touch]) -> Changes:
        down = self._withdrawal.shown(listed)
        ended = {slot: touch for slot, touch in self._down.items() if slot not in down}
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

    def encode(self, listed: Mapping[int, Touch], t: float) -> list[bytes]:
        contacts = [
            wire.Contact(
                slot,
                *_scaled(touch, self._rotation, wire.FULL_SCALE),
                sum(1 << camera for camera in touch.cameras) | wire.CANCELLED * touch.cancelled,
            )
            for slot, touch in listed.items()
        ]
        return [wire.encode(wire.Report(next(self._sequence), contacts))]


class PenMount(Dialect):
    """It has no checks beyond one packet, and a lost up leaves a finger down, so ups are repeated."""

    capacity = slots = 12
    rest_s = withdrawal.REST_S
    DOWN, UP, FULL_SCALE, UP_REPORTS = 0x70, 0x30, 1023, 3

    def __init__(self, rotation: Rotation = 0) -> None:
        self._rotation, self._withdrawal = rotation, withdrawal.Withdrawal(self._way_out)
        self._ups_owed = [1] * self.slots  # an earlier sender may have left any of them down
        self._places = [(0, 0)] * self.slots
        self._turns = itertools.cycle(range(self.slots))

    def encode(self, listed: Mapping[int, Touch], t: float) -> list[bytes]:
        packets, turn, shown = [], next(self._turns), self._withdrawal.shown(listed)
        for slot in range(self.slots):
            if touch := shown.get(slot):
                self._places[slot] = _scaled(touch, self._rotation, self.FULL_SCALE)
                self._ups_owed[slot] = self.UP_REPORTS
                packets.append(self._packet(self.DOWN, slot))
            elif self._ups_owed[slot] or slot == turn:
                self._ups_owed[slot] = max(self._ups_owed[slot] - 1, 0)
                packets.append(self._packet(self.UP, slot))
        return [b"".join(packets)]

    def _way_out(self, touch: Touch) -> Touch:
        """Positions have no sign, so of the top and the bottom edge only one can be crossed."""
        below = touch._replace(y=withdrawal.BELOW)
        return below if min(unturned(below, self._rotation)) >= 0 else touch._replace(y=withdrawal.ABOVE)

    def _packet(self, kind: int, slot: int) -> bytes:
        body = struct.pack("<BHH", kind | slot, *self._places[slot])
        return body + bytes([~sum(body) & 0xFF])

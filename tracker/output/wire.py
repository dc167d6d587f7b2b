"""Wire format 1. `docs/wire-format.md` describes it, and `android/wire.c` is its twin."""

import binascii
import struct
from collections.abc import Sequence
from typing import NamedTuple

from cobs import cobs

# As `docs/wire-format.md` fixes them.
VERSION = 1
MAX_CONTACTS = 16
FULL_SCALE = 32767
CANCELLED = 0x80

REPEAT_S = 0.05
SILENCE_S = 0.25
QUIET_S = 0.3  # longer than SILENCE_S, so that the contacts of an earlier sender expire

CONTACT = struct.Struct("<BHHB")
LONGEST = 5 + MAX_CONTACTS * CONTACT.size  # between the zero bytes


class Contact(NamedTuple):
    """One finger in a report."""

    id: int
    x: int
    y: int
    info: int


class Report(NamedTuple):
    """All the contacts that are down."""

    sequence: int
    contacts: Sequence[Contact]


def encode(report: Report) -> bytes:
    payload = bytes([VERSION, report.sequence]) + b"".join(CONTACT.pack(*each) for each in report.contacts)
    return b"\0" + bytes(cobs.encode(payload + _crc(payload))) + b"\0"


class Decoder:
    """Finds the whole reports in a stream, and counts the damaged ones."""

    def __init__(self) -> None:
        self._partial = b""
        self.damaged = 0

    def feed(self, data: bytes) -> list[Report]:
        *whole, partial = (self._partial + data).split(b"\0")
        self._partial = partial[: LONGEST + 1]  # one byte too many is enough to spoil it
        reports = [_parse(packet) for packet in whole if packet]
        self.damaged += reports.count(None)
        return [report for report in reports if report]


def _parse(packet: bytes) -> Report | None:
    try:
        body = bytes(cobs.decode(packet))
    except cobs.DecodeError:
        return None
    payload = body[:-2]
    if len(packet) > LONGEST or len(payload) % CONTACT.size != 2:
        return None
    if payload[0] != VERSION or body[-2:] != _crc(payload):
        return None
    contacts = [Contact(*fields) for fields in CONTACT.iter_unpack(payload[2:])]
    sound = {contact.id for contact in contacts if max(contact.x, contact.y) <= FULL_SCALE}
    return Report(payload[1], contacts) if len(sound) == len(contacts) else None


def _crc(payload: bytes) -> bytes:
    return binascii.crc_hqx(payload, 0xFFFF).to_bytes(2, "little")

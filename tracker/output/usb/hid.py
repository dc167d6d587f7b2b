"""The reports of a HID touchscreen, as Microsoft requires them, and their descriptor."""

import struct
import time
from collections.abc import Mapping
from enum import IntEnum

from tracker.output.dialects import Touchscreen
from tracker.output.panel import Panel
from tracker.types import Touch

TOUCHES, MOST_CONTACTS, CERTIFICATE = 1, 2, 3  # report ids
# What Microsoft publishes for a device that is not certified. Without one, Linux ignores Confidence.
SAMPLE_CERTIFICATE = bytes.fromhex(
    "fc28fe8440cb9a870dbe573cb670098807972d2be33834b66cedb0f7e59cf6c2"
    "2e841be8b45178431f284b7c2d53affc47701b596f7443c4f34718531aa2a171"
    "c7950e315521d3b51ee90cbaecb889193eb3af75819d53b94157f46d3925297c"
    "87d9b498457da7269c653b856889d73bbdff1467f22bf02a4154f0fd2c667cf8"
    "c08f331303f1d3c10b89d91b62cd51b780b8af3a10c18a5be88a56f08caafa35"
    "e942c4d855c338cc2b535c6952d5c87302387c73b641e7ff05d82b799ae23460"
    "8fa3321f097862bc80e30fbd65200813c1e2ee532d867ea75ac5d37d98be3148"
    "1ffbdaafa2a86a89d6bff2d3322a9ae4cf17b7b8f4e13308248bc443a5e524c2"
)

FINGER = struct.Struct("<BBHHHH")  # four flags, Contact Identifier, X, Y, Width, Height
TAIL = struct.Struct("<HB")  # Scan Time, Contact Count
TIP, CONFIDENT, NEAR, PRESSING = 1, 2, 4, 8  # Tip Switch, Confidence, In Range, Tip Pressure
DOWN, LIFTED = TIP | CONFIDENT | NEAR | PRESSING, CONFIDENT
# Linux keeps a slot's last tool, and libinput drops the next touch in a slot that ended as a palm. So a
# palm turns back into a finger before it goes. That one has no pressure, or Android would click.
CANCELLING = TIP | NEAR, TIP | NEAR | CONFIDENT, LIFTED
TICKS_PER_S = 10_000


def _report(fingers: list[bytes], ticks: int) -> bytes:
    table = b"".join(fingers).ljust(FINGER.size * Touchscreen.slots, b"\0")
    return bytes([TOUCHES]) + table + TAIL.pack(ticks % 65_536, len(fingers))


NO_TOUCH = _report([], 0)
FEATURES = {
    MOST_CONTACTS: bytes([MOST_CONTACTS, Touchscreen.slots]),
    CERTIFICATE: bytes([CERTIFICATE]) + SAMPLE_CERTIFICATE,
}


class Reports(Touchscreen):
    """Each report has all the contacts, so that no host is left with half a frame."""

    def __init__(self, panel: Panel) -> None:
        super().__init__()
        self._panel = panel

    def encode(self, listed: Mapping[int, Touch], t: float) -> list[bytes]:
        down, ended = self.changes(listed)
        held = [self._finger(DOWN, *each) for each in down.items()]
        cancelled = {slot: touch for slot, touch in ended.items() if touch.cancelled}
        steps = [
            held + [self._finger(flags, *each) for each in cancelled.items()]
            for flags in (CANCELLING if cancelled else [LIFTED])
        ]
        steps[0] += [
            self._finger(LIFTED, slot, touch) for slot, touch in ended.items() if not touch.cancelled
        ]
        # By the clock, since a still finger is repeated between frames, and its time must go on.
        ticks = round(time.monotonic() * TICKS_PER_S)
        return [_report(fingers, ticks + n) if fingers else b"" for n, fingers in enumerate(steps)]

    def _finger(self, flags: int, slot: int, touch: Touch) -> bytes:
        """A contact has one report with its tip off: at its last place, and with no size."""
        size = self._panel.box(touch) if flags & TIP else (0, 0)
        return FINGER.pack(flags, slot, *self._panel.place(touch), *size)


class Item(IntEnum):
    """The short items of HID 1.11, section 6.2.2."""

    INPUT, FEATURE, COLLECTION, END = 0x80, 0xB0, 0xA0, 0xC0
    PAGE, LOGICAL_MIN, LOGICAL_MAX, PHYSICAL_MIN, PHYSICAL_MAX = 0x04, 0x14, 0x24, 0x34, 0x44
    EXPONENT, UNIT, SIZE, REPORT_ID, COUNT, USAGE = 0x54, 0x64, 0x74, 0x84, 0x94, 0x08

    def of(self, value: int) -> bytes:
        signed = self in (Item.LOGICAL_MIN, Item.LOGICAL_MAX, Item.PHYSICAL_MIN, Item.PHYSICAL_MAX)
        size = next(size for size in (1, 2, 4) if value < 1 << (8 * size - signed))
        return bytes([self | size.bit_length()]) + value.to_bytes(size, "little")


# From the HID Usage Tables.
DESKTOP, DIGITIZER, VENDOR = 0x01, 0x0D, 0xFF00
TOUCH_SCREEN, FINGER_USAGE, TIP_SWITCH, CONFIDENCE, WIDTH, HEIGHT = 0x04, 0x22, 0x42, 0x47, 0x48, 0x49
CONTACT_ID, CONTACT_COUNT, CONTACT_COUNT_MAXIMUM, SCAN_TIME, X, Y = 0x51, 0x54, 0x55, 0x56, 0x30, 0x31
TIP_PRESSURE, IN_RANGE, CERTIFICATION_STATUS = 0x30, 0x32, 0xC5
APPLICATION, LOGICAL, VARIABLE, PADDING = 1, 2, 2, 3
CENTIMETRES, SECONDS = (0x11, -2), (0x1001, -4)  # a unit and its exponent: 0.1 mm and 100 us


def descriptor(panel: Panel) -> bytes:
    across, down = (
        (most, round(10 * mm)) for most, mm in zip((panel.width, panel.height), panel.size_mm, strict=True)
    )
    finger = [
        Item.USAGE.of(FINGER_USAGE) + Item.COLLECTION.of(LOGICAL) + _unit(0, 0),
        *(_field(flag, 1, 1) for flag in (TIP_SWITCH, CONFIDENCE, IN_RANGE, TIP_PRESSURE)),
        Item.SIZE.of(4) + Item.INPUT.of(PADDING),
        _field(CONTACT_ID, 8, Touchscreen.slots - 1) + _unit(*CENTIMETRES),
        Item.PAGE.of(DESKTOP) + _field(X, 16, *across) + _field(Y, 16, *down),
        Item.PAGE.of(DIGITIZER) + _field(WIDTH, 16, *across) + _field(HEIGHT, 16, *down) + bytes([Item.END]),
    ]
    screen = [
        Item.PAGE.of(DIGITIZER) + Item.USAGE.of(TOUCH_SCREEN) + Item.COLLECTION.of(APPLICATION),
        Item.LOGICAL_MIN.of(0) + Item.PHYSICAL_MIN.of(0) + Item.COUNT.of(1) + Item.REPORT_ID.of(TOUCHES),
        *finger * Touchscreen.slots,
        _unit(*SECONDS) + _field(SCAN_TIME, 16, 65_535, 65_535),
        _unit(0, 0) + _field(CONTACT_COUNT, 8, Touchscreen.slots),
        Item.REPORT_ID.of(MOST_CONTACTS)
        + _field(CONTACT_COUNT_MAXIMUM, 8, Touchscreen.slots, kind=Item.FEATURE),
        Item.REPORT_ID.of(CERTIFICATE) + Item.PAGE.of(VENDOR) + Item.COUNT.of(len(SAMPLE_CERTIFICATE)),
        _field(CERTIFICATION_STATUS, 8, 255, kind=Item.FEATURE) + bytes([Item.END]),
    ]
    return b"".join(screen)


def _unit(unit: int, exponent: int) -> bytes:
    return Item.UNIT.of(unit) + Item.EXPONENT.of(exponent & 0xF)


def _field(usage: int, bits: int, logical: int, physical: int = 0, kind: Item = Item.INPUT) -> bytes:
    limits = Item.LOGICAL_MAX.of(logical) + Item.PHYSICAL_MAX.of(physical)
    return Item.USAGE.of(usage) + limits + Item.SIZE.of(bits) + kind.of(VARIABLE)

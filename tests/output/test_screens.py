"""The outputs usb and uinput, with no kernel. `tests/system/test_screens.py` has one."""

import os
import threading

import hid_parser
import pytest
from support.commands import eventually
from support.input_events import contacts_in
from support.sending import finger, update

from tracker.config import Surface
from tracker.output.panel import Panel
from tracker.output.sender import Sender
from tracker.output.uinput import Events
from tracker.output.usb import function, hid
from tracker.output.usb.function import UsbLink
from tracker.output.usb.gadget import Gadget

pytestmark = pytest.mark.filterwarnings("ignore::hid_parser.HIDWarning")

TIP, CONFIDENCE, ID, COUNT, WIDTH, HEIGHT = (
    0xD_0000 | usage for usage in (0x42, 0x47, 0x51, 0x54, 0x48, 0x49)
)
X, Y, PRESSURE, IN_RANGE = 0x1_0030, 0x1_0031, 0xD_0030, 0xD_0032
DOWN, LIFT, PALM, HOVER = (1, 1, 1, 1), (0, 1, 0, 0), (0, 0, 1, 0), (0, 1, 1, 0)
PANEL = Panel(Surface(width_mm=940, height_mm=530))


def fields_of(panel):
    items = hid_parser.ReportDescriptor(hid.descriptor(panel)).get_input_items(hid.TOUCHES)
    return [item for item in items if isinstance(item, hid_parser.VariableItem)]


def as_a_host_reads(report, panel=PANEL):
    """Return the contacts by their ids, with lengths in millimetres, by someone else's parser."""
    contacts, bits = [], int.from_bytes(report[1:], "little")
    for item in fields_of(panel):
        value = bits >> int(item.offset) & (1 << int(item.size)) - 1
        assert value <= item.logical_max
        if int(item.usage) == TIP:
            contacts.append({})
        scale = item.physical_max / item.logical_max / 10 if item.physical_max else 1
        contacts[-1][int(item.usage)] = round(value * scale, 1)
    return {each[ID]: each for each in contacts[: contacts[-1][COUNT]]}


def flags(report):
    return {
        id_: (each[TIP], each[CONFIDENCE], each[IN_RANGE], each[PRESSURE])
        for id_, each in as_a_host_reads(report).items()
    }


def test_the_descriptor_has_the_sizes_of_the_reports():
    parsed = hid_parser.ReportDescriptor(hid.descriptor(PANEL))

    assert parsed.get_input_report_size(hid.TOUCHES).byte + 1 == len(hid.NO_TOUCH)
    assert parsed.feature_report_ids == list(hid.FEATURES)
    assert sum(int(item.usage) == TIP for item in fields_of(PANEL)) == hid.FEATURES[hid.MOST_CONTACTS][1]


def test_only_limits_are_signed():
    page, usage, most = "06 00 ff", "09 c5", "26 ff 00"

    assert bytes.fromhex(f"{page} 96 00 01 {usage} {most}") in hid.descriptor(PANEL)


@pytest.mark.parametrize(
    ("size_mm", "rotation", "expected"),
    [
        ((940, 530), 0, [235, 265, 10, 14]),
        ((940, 530), 90, [265, 235, 14, 10]),
        ((5000, 80), 0, [1250, 40, 10, 14]),
    ],
)
def test_a_host_reads_true_millimetres(size_mm, rotation, expected):
    panel = Panel(Surface(width_mm=size_mm[0], height_mm=size_mm[1]), rotation)

    contact = as_a_host_reads(*hid.Reports(panel).encode({7: finger("down")}, 0), panel)[7]

    assert [contact[usage] for usage in (X, Y, WIDTH, HEIGHT)] == expected


def test_a_lift_is_told_once_and_a_cancel_is_a_palm_that_leaves_as_a_hovering_finger():
    reports, palm = hid.Reports(PANEL), finger("up", id_=2, cancelled=True)
    reports.encode({0: finger("down"), 1: finger("down", id_=2), 2: finger("down", id_=3)}, 0)

    assert [*map(flags, reports.encode({1: palm, 2: finger("move", id_=3)}, 0))] == [
        {0: LIFT, 1: PALM, 2: DOWN},
        {1: HOVER, 2: DOWN},
        {1: LIFT, 2: DOWN},
    ]
    assert [*map(flags, reports.encode({1: palm}, 0))] == [{2: LIFT}]
    assert reports.encode({1: palm}, 0) == [b""]


def test_uinput_tells_a_lift_from_a_palm_and_reuses_a_slot():
    events = Events(PANEL)
    listings = [
        {0: finger("down"), 1: finger("down", 0.5, id_=2)},
        {0: finger("up", 0.75), 1: finger("up", 0.5, id_=2, cancelled=True)},
        {},
        {1: finger("down", 1, id_=3)},
    ]

    contacts, most = contacts_in(
        b"".join(events.encode(each, 0)[0] for each in listings), PANEL.width, PANEL.height
    )

    assert [(each.places[-1], each.ending) for each in contacts] == [
        (0.75 + 0.5j, "lift"),
        (0.5 + 0.5j, "cancel"),
        (1 + 0.5j, None),
    ]
    assert most == 2


def test_a_host_that_sleeps_gets_no_late_click(monkeypatch, tmp_path):
    """A write to FunctionFS waits until the host fetches it."""
    (gadget := Gadget(tmp_path)).endpoints.mkdir(parents=True)
    gadget.folder.mkdir(parents=True)
    (tmp_path / "sys/class/udc/port").mkdir(parents=True)
    for path in (gadget.endpoints / "ep0", gadget.endpoints / "ep1", gadget.folder / "UDC"):
        path.touch()
    awake, fetched, write = threading.Event(), [], os.write

    def fetch(endpoint, data):
        if len(data) == len(hid.NO_TOUCH) and awake.wait(20):
            fetched.append(flags(data))
        return write(endpoint, data)

    monkeypatch.setattr(function.os, "write", fetch)
    monkeypatch.setattr(function, "ENUMERATION_S", 0)
    monkeypatch.setattr(UsbLink, "_serve_control", lambda link, *_: setattr(link, "_awake", True))
    awake.set()
    sender = Sender("usb", UsbLink(hid.descriptor(PANEL), gadget), hid.Reports(PANEL))
    eventually(lambda: sender.ready and not sender.problem)

    awake.clear()
    sender.send(update(finger("down")))
    assert "No computer listens" in eventually(lambda: sender.problem)
    sender.send(update(finger("up"), finger("down", 0.9, id_=2)))
    sender.send(update(finger("up", 0.9, id_=2)))
    awake.set()
    eventually(lambda: not sender.problem)
    sender.stop()

    assert [each for each in fetched if each] == [{0: step} for step in (DOWN, PALM, HOVER, LIFT)]
    eventually(lambda: (gadget.folder / "UDC").read_text() == "\n")

"""The outputs usb and uinput, with no kernel. `tests/system/test_screens.py` has one."""

import importlib.util
import itertools
import os
import threading
import time

import hid_parser
import pytest
from support.commands import eventually
from support.input_events import contacts_in
from support.sending import finger, update

from tracker.config import Surface
from tracker.output.ledger import Ledger
from tracker.output.panel import Panel
from tracker.output.sender import Sender
from tracker.output.uinput import Events, uinput_lack
from tracker.output.usb import function, hid
from tracker.output.usb.function import UsbLink
from tracker.output.usb.gadget import Gadget

pytestmark = pytest.mark.filterwarnings("ignore::hid_parser.HIDWarning")

TIP, CONFIDENCE, ID, COUNT, WIDTH, HEIGHT = (
    0xD_0000 | usage for usage in (0x42, 0x47, 0x51, 0x54, 0x48, 0x49)
)
X, Y, PRESSURE, IN_RANGE = 0x1_0030, 0x1_0031, 0xD_0030, 0xD_0032
DOWN, LIFT, PALM, HOVER = (1, 1, 1, 1), (0, 1, 0, 0), (1, 0, 1, 0), (1, 1, 1, 0)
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


def test_a_lift_is_told_once_and_a_cancel_is_a_palm_that_leaves_as_a_finger_with_no_pressure():
    reports, palm = hid.Reports(PANEL), finger("up", id_=2, cancelled=True)
    reports.encode({0: finger("down"), 1: finger("down", id_=2), 2: finger("down", id_=3)}, 0)
    reports.encode({0: finger("move"), 1: palm, 2: finger("move", id_=3)}, 0)

    assert [*map(flags, reports.encode({2: finger("move", id_=3)}, 0))] == [
        {0: LIFT, 1: PALM, 2: DOWN},
        {1: HOVER, 2: DOWN},
        {1: LIFT, 2: DOWN},
    ]
    assert [*map(flags, reports.encode({}, 0))] == [{2: LIFT}]
    assert reports.encode({}, 0) == [b""]


@pytest.mark.parametrize("cancelled", [False, True])
def test_as_microsoft_requires_one_report_has_the_tip_off_at_the_last_place_and_with_no_size(cancelled):
    reports, listings = (
        hid.Reports(PANEL),
        [{0: finger("down")}, {0: finger("up", 0.3, cancelled=cancelled)}, {}],
    )

    *on, off = [as_a_host_reads(each)[0] for listed in listings for each in reports.encode(listed, 0)]

    assert all(each[TIP] and each[WIDTH] for each in on)
    assert [off[each] for each in (TIP, WIDTH, HEIGHT, X, Y)] == [0, 0, 0, on[-1][X], on[-1][Y]]


def test_the_certificate_is_microsofts_sample():
    blob = hid.FEATURES[hid.CERTIFICATE][1:]

    assert (len(blob), blob[:4].hex(), blob[-4:].hex()) == (256, "fc28fe84", "a5e524c2")


@pytest.mark.parametrize(("y", "way_out"), [(0.02, 0.5), (0.3, 0), (0.5, 1), (0.97, 0.5)])
@pytest.mark.linux("input events")
def test_a_host_that_takes_a_cancel_for_a_lift_gets_it_off_the_button_and_at_rest(y, way_out):
    events, ledger = Events(PANEL), Ledger(Events.capacity, Events.slots, Events.rest_s)
    data, start = b"", time.monotonic()
    for touch in finger("down"), finger("up", cancelled=True):
        ledger.update([touch._replace(y=y)])
        data += events.encode(ledger.report(), 0)[0]
    while not ledger.is_empty:
        time.sleep(0.02)
        data += events.encode(ledger.report(), 0)[0]

    ((contact,), _) = contacts_in(data, PANEL.width, PANEL.height)

    assert contact.ending == "cancel" and set(contact.places[1:]) == {0.25 + 1j * way_out}
    assert time.monotonic() - start >= 0.2


def test_a_node_that_udev_has_not_yet_given_away_needs_the_module_and_no_group(tmp_path, monkeypatch):
    (tmp_path / "dev").mkdir()
    (tmp_path / "dev/uinput").touch(0o600)
    monkeypatch.setattr(os, "access", lambda *_: False)
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: True)

    assert "sudo modprobe uinput" in uinput_lack(tmp_path)


@pytest.mark.linux("input events")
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
        (0.5 + 1j, "cancel"),
        (1 + 0.5j, None),
    ]
    assert most == 2


@pytest.mark.linux("USB gadget")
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
    sender.close(time.monotonic() + 5)

    steps = [step for step, _ in itertools.groupby(filter(None, fetched))]
    assert steps == [{0: step} for step in (DOWN, PALM, HOVER, LIFT)]
    eventually(lambda: (gadget.folder / "UDC").read_text() == "\n")

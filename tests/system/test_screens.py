"""The outputs usb and uinput, against a real kernel that is both the board and its host."""

import re
import sys

import numpy as np
import pytest
from guest import Recording
from support.commands import eventually, json_lines
from support.tables import small_table

from tracker.config import Surface
from tracker.output.panel import Panel

USB, UINPUT = "twintouch touchscreen", "twintouch"
UDC = "/host/sys/kernel/config/usb_gadget/twintouch/UDC"
PANEL = Panel(Surface(width_mm=470, height_mm=265))
SCRIPTED, HELD = 13, 2  # a tap, ten fingers, a palm and a last tap; then those that stay down
PATIENCE_S = 400
OWN_CLOCK = True  # or the outputs would cancel the touches of a tracker that the host holds up

# With no right of root's but to read this machine's Python.
AS_NOBODY = (
    "/usr/bin/setpriv --reuid 65534 --regid 65534 --clear-groups --inh-caps +{0} --ambient-caps +{0}".format(
        "dac_read_search"
    )
)
GADGET = f"chroot /host {sys.executable} -c 'from tracker.output.usb.gadget import Gadget; Gadget().{{}}'"


def film(folder):
    table = small_table(fps=10)
    table.tap((100, 80), t=3, seconds=0.4)
    start = table.now
    for n in range(10):
        x, y = 60 + 80 * (n % 5), 70 + 100 * (n // 5)
        table.press((x, y), start).hold(0.3).slide((x + 20, y + 30), 60).hold(0.3).lift()
    (covered := table.press((120, 130))).hold(0.6).lift()
    table.palm((120, 130), covered.end).hold(0.6).lift()
    table.tap((400, 200), seconds=0.4)
    start = table.now
    for x in (100, 370):
        table.press((x, 60), start).slide((x, 200), 3)
    config, calibration = table.save_settings(folder)
    inside = [f"/run/share/{path.name}" for path in (*table.save(folder), config, calibration)]
    return "{} {} --config {} --calibration {}".format(*inside)


@pytest.fixture(scope="module")
def replay(guest):
    """One replay for all the tests, in their order: Python takes a minute to start here."""
    guest.run("modprobe -a dummy_hcd usb_f_fs usbhid hid-multitouch; chmod 666 /dev/uinput; chmod 755 /share")
    guest.run(GADGET.format('prepare("nobody")'))
    screens = {name: Recording(guest, name, PANEL.width, PANEL.height) for name in (USB, UINPUT)}
    words = f"{film(guest.share)} --backend opencv --output usb --output uinput --output jsonl:/run/lines"
    guest.run(
        f"chroot /host {AS_NOBODY} {sys.executable} -m tracker replay {words} > /share/log 2>&1 & tracker=$!"
    )

    def has_come_to_the_hold():
        guest.run("sleep 1; grep -q tracker /proc/$tracker/cmdline")
        return len(screens[USB].contacts()[0]) >= SCRIPTED + HELD

    try:
        eventually(has_come_to_the_hold, PATIENCE_S)
        yield screens
    finally:
        guest.run("kill -9 $tracker; wait $tracker; true")
        print((guest.share / "log").read_text())


@pytest.mark.parametrize("name", [USB, UINPUT])
def test_the_kernels_contacts_are_the_json_lines(guest, replay, name):
    lives = {}
    guest.run("cp /host/run/lines /share/lines")
    for line in json_lines((guest.share / "lines").read_text().rpartition("\n")[0]):
        for touch in line["touches"]:
            lives.setdefault(touch["id"], []).append(touch)
    contacts, most = replay[name].contacts()

    assert [each.ending for each in contacts] == ["lift"] * 11 + ["cancel", "lift"] + [None] * HELD
    assert most == 10 and len(lives) == len(contacts)
    for contact, life in zip(contacts[:SCRIPTED], lives.values(), strict=False):
        places = np.array([complex(touch["x"], touch["y"]) for touch in life])
        assert abs(np.subtract.outer(contact.places, places)).min(axis=1).max() < 1e-4
        assert abs(contact.places[-1] - places[-1]) < 1e-4
        assert contact.palm == life[-1].get("cancelled", False)


def test_hid_multitouch_drives_it_and_libinput_sees_two_touchscreens_of_the_right_size(guest, replay):
    assert "hid-multitouch" in guest.run("readlink /sys/bus/hid/devices/*1D6B:0104*/driver")
    for screen in replay.values():
        guest.run(f"chroot /host udevadm test /sys/class/input/{screen.node()} >/dev/null 2>&1")

    devices = re.findall(
        r"Device: +(.*?)\s*\n(?:.*\n)*?Size: +(\S+)\s+Capabilities: +(.*?)\s*\n",
        guest.run("chroot /host libinput list-devices"),
    )

    assert sorted(devices) == [(UINPUT, "470x265mm", "touch"), (USB, "470x265mm", "touch")]


def test_a_pulled_cable_leaves_no_finger_down_and_touches_go_on(guest, replay):
    guest.run(f"echo > {UDC}")
    eventually(lambda: not replay[USB].node())
    eventually(lambda: "No computer listens" in (guest.share / "log").read_text())

    guest.run(f"ls /sys/class/udc > {UDC}")
    again = Recording(guest, USB, PANEL.width, PANEL.height)

    eventually(
        lambda: [len(set(each.places)) > 3 for each in again.contacts()[0]] == [True] * HELD, PATIENCE_S
    )
    assert [each.ending for each in replay[UINPUT].contacts()[0][SCRIPTED:]] == [None] * HELD


def test_a_killed_tracker_takes_its_screens_away_and_the_gadget_can_go(guest, replay):
    assert all(screen.node() for screen in replay.values())

    guest.run("kill -9 $tracker")

    eventually(lambda: not any(screen.node() for screen in replay.values()))
    guest.run(f"{GADGET.format('remove()')} && test ! -e {UDC}")

"""The outputs usb and uinput, against a real kernel that is both the board and its host."""

import re
import sys

import numpy as np
import pytest
from guest import Libinput, Recording
from support.commands import eventually, json_lines
from support.tables import small_table

from tracker.config import Surface
from tracker.output.panel import Panel

USB, UINPUT = "twintouch touchscreen", "twintouch"
UDC = "/host/sys/kernel/config/usb_gadget/twintouch/UDC"
PANEL = Panel(Surface(width_mm=470, height_mm=265))
# After the cancel come 21 fingers, so that each of the 20 slots is used again. Then two stay down.
ENDINGS = ["lift", "cancel"] + ["lift"] * 21
SCRIPTED, HELD = len(ENDINGS), 2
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
    (covered := table.press((120, 130))).hold(0.6).lift()
    table.palm((120, 130), covered.end).hold(0.6).lift()
    table.tap((400, 200), seconds=0.4)
    start, places = table.now, [(60 + 80 * (n % 5), 70 + 100 * (n // 5)) for n in range(10)]
    for x, y in places:
        table.press((x, y), start).hold(0.3).slide((x + 20, y + 30), 60).hold(0.3).lift()
    start = table.now
    for place in places:
        table.tap(place, t=start, seconds=0.4)
    start = table.now
    for x in (100, 370):
        table.press((x, 60), start).slide((x, 200), 3)
    config, calibration = table.save_settings(folder)
    inside = [f"/run/share/{path.name}" for path in (*table.save(folder), config, calibration)]
    return "{} {} --config {} --calibration {}".format(*inside)


@pytest.fixture(scope="module")
def libinput(guest):
    return {name: Libinput(guest, name) for name in (USB, UINPUT)}


@pytest.fixture(scope="module")
def replay(guest, libinput):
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
        print(guest.run("kill -9 $tracker; wait $tracker; echo status $?; dmesg | tail -5; cat /share/log"))


@pytest.mark.parametrize("name", [USB, UINPUT])
def test_the_kernels_contacts_are_the_json_lines(guest, replay, name):
    lives = {}
    guest.run("cp /host/run/lines /share/lines")
    for line in json_lines((guest.share / "lines").read_text().rpartition("\n")[0]):
        for touch in line["touches"]:
            lives.setdefault(touch["id"], []).append(touch)
    contacts, most = replay[name].contacts()

    assert [each.ending for each in contacts] == ENDINGS + [None] * HELD
    assert most == 10 and len(lives) == len(contacts)

    def are_alike(contact, life):
        places = np.array([complex(touch["x"], touch["y"]) for touch in life])
        if life[-1].get("cancelled"):  # it is withdrawn to the edge first
            places = np.append(places, complex(places[-1].real, round(places[-1].imag)))
        off = abs(np.subtract.outer(contact.places, places))
        return max(*off.min(axis=1), off[-1, -1]) < 1e-4 and contact.palm == life[-1].get("cancelled", False)

    assert all(any(are_alike(contact, life) for contact in contacts) for life in [*lives.values()][:SCRIPTED])


@pytest.mark.parametrize("name", [USB, UINPUT])
def test_libinput_gets_a_tap_a_cancel_and_every_touch_after_it(replay, libinput, name):
    ten = ["down"] * 10 + ["up"] * 10

    assert libinput[name].events() == [
        "added",
        "down",
        "up",
        "down",
        "cancel",
        "down",
        "up",
        *ten * 2,
        *["down"] * HELD,
    ]


def test_the_gadget_says_that_it_has_a_supply_of_its_own(guest, replay):
    claims = guest.run("cd /sys/bus/hid/devices/*1D6B:0104*; cat ../../bmAttributes ../../bMaxPower; cd /")

    assert claims.split() == ["c0", "0mA"]


def test_hid_multitouch_drives_it_and_libinput_sees_two_touchscreens_of_the_right_size(guest, replay):
    assert "hid-multitouch" in guest.run("readlink /sys/bus/hid/devices/*1D6B:0104*/driver")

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

"""Against a real Linux kernel: uinput, the PenMount driver, and V4L2."""

import contextlib
import json
import os
import random
import sys
import threading
import time
from pathlib import Path

import pytest
from guest import Libinput, Recording
from support.commands import eventually, in_background, twintouch
from support.input_events import EVENT
from support.sending import hold, sending_to
from support.tables import small_table

from tracker.output import wire

CV = ("--backend", "opencv")


@contextlib.contextmanager
def screen(guest, program, name, full_scale, button=True):
    """Start what makes an input device, and yield the recording of that."""
    recording = Recording(guest, name, full_scale, full_scale, button)
    guest.run(f"{program} & maker=$!")
    try:
        eventually(recording.node)
        guest.run("sleep 1")
        yield recording
    finally:
        guest.run("kill $maker; wait $maker; true")


@pytest.fixture
def receiver(guest):
    with screen(guest, "twintouch-receiver /dev/ttyS1", "twintouch", 32767) as recording:
        yield recording


@pytest.fixture
def uinput(receiver):
    return receiver.contacts


def assert_are_the_strokes(contacts, table, within_mm):
    eventually(lambda: all(each.ending for each in contacts()[0]))
    found, most = contacts()
    assert [each.ending for each in found] == ["lift"] * len(table.strokes) and most == 10

    def off_mm(share, true_mm):
        return abs(complex(share.real * table.width_mm, share.imag * table.height_mm) - complex(*true_mm))

    for stroke in table.strokes:
        assert any(
            off_mm(each.places[0], stroke.position(stroke.start)) < within_mm
            and off_mm(each.places[-1], stroke.position(stroke.end)) < within_mm
            for each in found
        )


def test_the_device_is_what_android_takes_for_a_touch_screen(guest, receiver):
    properties, axes = guest.run(
        f"cd /sys/class/input/{receiver.node()}/device; cat properties capabilities/abs; cd /"
    ).split()

    assert int(properties, 16) == 1 << 1  # INPUT_PROP_DIRECT
    assert [bit for bit in range(64) if int(axes, 16) >> bit & 1] == [0, 1, 0x2F, 0x35, 0x36, 0x37, 0x39]


@pytest.mark.parametrize("noisy", [False, True])
def test_recordings_become_contacts(guest, uinput, film, noisy):
    done, dice = threading.Event(), random.Random(1)

    def crackle():
        while noisy and not done.wait(0.02):
            os.write(guest.line, dice.randbytes(dice.randint(1, 30)))

    (noise := threading.Thread(target=crackle)).start()
    try:
        twintouch("replay", *film.words, *CV, "--output", f"serial:{guest.port}")
    finally:
        done.set()
        noise.join()

    assert_are_the_strokes(uinput, film.table, 1.5)


def test_a_sender_that_is_killed_and_restarted(guest, uinput, tmp_path):
    table = small_table(fps=30)
    for x in (60, 235, 400):
        table.press((x, 60)).slide((x, 200), 20)
    words = ["replay", *table.save(tmp_path), "--calibration", table.save_settings(tmp_path)[1], *CV]

    for count in (3, 6):
        with in_background(*words, "--output", f"serial:{guest.port}"):
            eventually(lambda count=count: len(uinput()[0]) == count)
    eventually(lambda: all(each.ending for each in uinput()[0]))

    assert [each.ending for each in uinput()[0]] == ["cancel"] * 6


@contextlib.contextmanager
def reporting(guest):
    """Yield the contacts on the line, to be changed while they are repeated."""
    contacts, done = [], threading.Event()

    def repeat():
        while not done.wait(0.03):
            os.write(guest.line, wire.encode(wire.Report(0, [wire.Contact(*each) for each in contacts])))

    (thread := threading.Thread(target=repeat)).start()
    try:
        yield contacts
    finally:
        done.set()
        thread.join()


def test_libinput_gets_a_tap_in_the_slot_of_a_cancel(guest, receiver):
    libinput, expected = Libinput(guest, "twintouch"), ["added"]
    eventually(libinput.events, 120)
    steps = [("down", 1, 1), ("up",), ("down", 2, 1), ("cancel", 2, wire.CANCELLED), ("down", 3, 1), ("up",)]
    with reporting(guest) as line:
        for event, *contact in steps:
            line[:] = [(contact[0], 10, 10, contact[1])] if contact else []
            expected.append(event)
            eventually(lambda: libinput.events() == expected, otherwise=libinput.events)


@contextlib.contextmanager
def android_10(guest):
    (guest.share / "getprop").write_text('#!/bin/sh\ntest "$1" = ro.build.version.sdk && echo 29\n')
    guest.run("mkdir -p /system/bin && cp /share/getprop /system/bin && chmod +x /system/bin/getprop")
    try:
        yield
    finally:
        guest.run("rm /system/bin/getprop")


def test_android_10_gets_a_new_screen_for_a_cancel_and_a_key_that_wakes_it(guest):
    key, palm, rest = Recording(guest, "twintouch wake"), (1, 10, 10, 1), (2, 20, 20, 1)
    with (
        android_10(guest),
        screen(guest, "twintouch-receiver /dev/ttyS1", "twintouch", 1, button=False) as old,
        reporting(guest) as line,
    ):
        line[:] = palm, rest
        eventually(lambda: len(old.contacts()[0]) == 2)
        line[:] = (*palm[:3], wire.CANCELLED), rest
        time.sleep(1)
        new = Recording(guest, "twintouch", button=False)
        guest.run("sleep 1")
        line[:] = (2, 25, 25, 1), (3, 30, 30, 1)

        assert eventually(lambda: [each.places for each in new.contacts()[0]]) == [[30 + 30j]]
        assert [each.ending for each in old.contacts()[0]] == [None, None]  # a lift would have been a click
        assert [event[2:] for event in EVENT.iter_unpack(key.data()) if event[2]] == [
            (1, 143, 1),
            (1, 143, 0),
        ] * 2


def test_the_kernels_penmount_driver_decodes_that_output(guest, film):
    with screen(guest, "inputattach --baud 115200 --penmount6250 /dev/ttyS1", "PenMount.*", 1023) as pen:
        twintouch("replay", *film.words, *CV, "--output", f"penmount:{guest.port}")

        assert_are_the_strokes(pen.contacts, film.table, 2)

        with sending_to(f"penmount:{guest.port}") as outputs:
            hold(outputs, lambda: outputs.all[0].latency.count)
        eventually(lambda: len(pen.contacts()[0]) > len(film.table.strokes) and pen.contacts()[0][-1].ending)

        assert pen.contacts()[0][-1].places[-1] == pytest.approx(0.25 + 1.03j, abs=1e-3)  # the cancel


CAMERA = '[[camera]]\nname = "{0}"\ndevice = "/dev/video{0}"\nsize = [320, 180]\nfps = 15\nformat = "YUYV"\n'
DAEMON = """
from tracker.cli import main
from tracker.daemon import crashes
crashes.HANG_S = 400  # emulated, the first frame takes about as long as a hang
main()
"""
STATUS = """
import socket
with socket.socket(socket.AF_UNIX) as line:
    line.connect("/run/control")
    line.sendall(b"status\\n")
    print(line.makefile().read())
"""
UNPLUG = """
import fcntl, struct
fcntl.ioctl(open("/dev/video0"), 0xC008561C, struct.pack("Ii", 0x00F0F041, 1))  # vivid's Disconnect
"""


@pytest.fixture(scope="module")
def vivid(guest):
    """Two cameras, a third with the multi-planar interface, and a node that is none."""
    guest.run(
        "modprobe vivid n_devs=4 node_types=0x1,0x1,0x1,0x100 multiplanar=1,1,2,1"
        " num_inputs=1,1,1,1 input_types=0,0,0,0"
    )
    guest.run(f"chroot /host {sys.executable} {Path(__file__).with_name('vivid.py')} > /share/vivid.json")
    return json.loads((guest.share / "vivid.json").read_text())


@pytest.mark.parametrize(
    ("name", "fourcc", "stride"),
    [("padded", "GREY", 384), ("y16", "Y16", 640), ("y10", "Y10", 640), ("planar", "GREY", 320)],
)
def test_each_format_shows_the_same_upright_bars(vivid, name, fourcc, stride):
    bars = vivid["grey"][2]

    assert max(bars) > 150 and vivid[name] == [fourcc, stride, pytest.approx(bars, abs=2), True]


def test_a_flagged_buffer_is_dropped_and_lost_ones_are_counted(vivid):
    assert vivid["flagged"] == 1 and vivid["lost"] >= 8


def test_a_control_that_is_changed_from_outside_is_set_back(vivid):
    assert vivid["controls"] == [
        0,
        77,
        ["The camera at /dev/video0 went over to automatic gain, and is set back."],
    ]


def test_a_node_is_asked_whether_it_is_a_camera(vivid):
    assert vivid["cameras"] == [True, True, False]


def test_the_daemon_captures_from_two_v4l2_cameras_and_outlives_one(guest, vivid):
    for name, text in {
        "c.toml": CAMERA.format(0) + CAMERA.format(1),
        "daemon": DAEMON,
        "status": STATUS,
        "unplug": UNPLUG,
    }.items():
        (guest.share / name).write_text(text)
    log = guest.share / "log"
    python = f"RUNTIME_DIRECTORY=/run STATE_DIRECTORY=/run chroot /host {sys.executable}"
    guest.run(": > /share/log")
    guest.run(
        f"{python} /run/share/daemon run --config /run/share/c.toml --backend opencv --uncalibrated"
        " --output mock > /share/log 2>&1 & daemon=$!"
    )

    def cameras_are(*states):
        guest.run(f"{python} -S /run/share/status > /share/status.json")
        cameras = json.loads((guest.share / "status.json").read_text())["cameras"]
        return [(each["live"], each["fps"] > 0) for each in cameras] == [(state, state) for state in states]

    try:
        eventually(lambda: "Tracking on CPU" in log.read_text(), 400)
        eventually(lambda: cameras_are(True, True), 120)
        guest.run(f"exec 9</dev/video0; {python} -S /run/share/unplug")
        eventually(lambda: cameras_are(False, True), 120)
        guest.run("exec 9<&-")  # vivid plugs it in again once nobody holds it
        eventually(lambda: cameras_are(True, True), 120)
        guest.run("kill $daemon; wait $daemon")
    finally:
        print(log.read_text())

    assert 'Camera "0" was unplugged' in log.read_text() and "did not take" not in log.read_text()

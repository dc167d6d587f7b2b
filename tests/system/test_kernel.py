"""Against a real Linux kernel: uinput, the PenMount driver, and V4L2."""

import contextlib
import json
import os
import random
import sys
import threading
import time
import tty

import pytest
from evdev import contacts_in
from guest import Guest, build_image
from support.commands import eventually, in_background, twintouch
from support.tables import small_table

CV = ("--backend", "opencv")


@pytest.fixture(scope="module")
def guest(tmp_path_factory, receivers):
    image = build_image(tmp_path_factory.mktemp("image"), receivers["x86-64"])
    with Guest(*image, tmp_path_factory.mktemp("share")) as guest:
        guest.wait_for_boot()
        guest.line = os.open(guest.port, os.O_RDWR | os.O_NOCTTY)  # QEMU reads a pty only while it is held
        tty.setraw(guest.line)
        time.sleep(1.2)  # and looks once a second
        yield guest
        os.close(guest.line)


@contextlib.contextmanager
def screen(guest, program, name, full_scale):
    """Start what makes an input device, and yield a function that returns its contacts so far."""
    guest.run(
        f"{program} & maker=$!; until grep -qs {name} /sys/class/input/event*/device/name; do sleep 1; done"
    )
    guest.run(f"node=$(grep -l {name} /sys/class/input/event*/device/name | cut -d/ -f5); sleep 1")
    guest.run("cat /dev/input/$node > /tmp/events 2>/dev/null & sleep 1")

    def contacts():
        guest.run("cp /tmp/events /share/events")
        return contacts_in((guest.share / "events").read_bytes(), full_scale)

    try:
        yield contacts
    finally:
        guest.run("kill $maker; wait $maker; true")


@pytest.fixture
def uinput(guest):
    with screen(guest, "twintouch-receiver /dev/ttyS1", "twintouch", 32767) as contacts:
        yield contacts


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


def test_the_device_is_what_android_takes_for_a_touch_screen(guest, uinput):
    properties, axes = guest.run(
        "cd /sys/class/input/$node/device; cat properties capabilities/abs; cd /"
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


def test_the_kernels_penmount_driver_decodes_that_output(guest, film):
    with screen(guest, "inputattach --baud 115200 --penmount6250 /dev/ttyS1", "PenMount", 1023) as contacts:
        twintouch("replay", *film.words, *CV, "--output", f"penmount:{guest.port}")

        assert_are_the_strokes(contacts, film.table, 2)


CAMERA = '[[camera]]\nname = "{0}"\ndevice = "/dev/video{0}"\nsize = [320, 180]\nfps = 15\nformat = "YUYV"\n'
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


def test_the_daemon_captures_from_two_v4l2_cameras_and_outlives_one(guest):
    for name, text in {
        "c.toml": CAMERA.format(0) + CAMERA.format(1),
        "status": STATUS,
        "unplug": UNPLUG,
    }.items():
        (guest.share / name).write_text(text)
    log = guest.share / "log"
    python = f"RUNTIME_DIRECTORY=/run STATE_DIRECTORY=/run chroot /host {sys.executable}"
    guest.run("modprobe vivid n_devs=2 node_types=0x1,0x1 num_inputs=1,1 input_types=0,0")
    guest.run("for d in dev proc sys; do mount --bind /$d /host/$d; done; mount -t tmpfs run /host/run")
    guest.run("mkdir /host/run/share; mount --bind /share /host/run/share; touch /share/log")
    guest.run(
        f"{python} -m tracker run --config /run/share/c.toml --backend opencv --uncalibrated --output mock"
        " > /share/log 2>&1 & daemon=$!"
    )

    def cameras_are(*states):
        guest.run(f"{python} -S /run/share/status > /share/status.json")
        cameras = json.loads((guest.share / "status.json").read_text())["cameras"]
        return [(each["ok"], each["fps"] > 0) for each in cameras] == [(state, state) for state in states]

    try:
        eventually(lambda: "Tracking on OpenCV" in log.read_text(), 400)
        eventually(lambda: cameras_are(True, True), 120)
        guest.run(f"exec 9</dev/video0; {python} -S /run/share/unplug")
        eventually(lambda: cameras_are(False, True), 120)
        guest.run("exec 9<&-")  # vivid plugs it in again once nobody holds it
        eventually(lambda: cameras_are(True, True), 120)
        guest.run("kill $daemon; wait $daemon")
    finally:
        print(log.read_text())

    assert 'Camera "0" was unplugged' in log.read_text() and "did not take" not in log.read_text()

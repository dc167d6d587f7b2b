"""The C receiver, short of uinput."""

import binascii
import contextlib
import os
import subprocess
from pathlib import Path

import pytest
from cobs import cobs
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support.commands import Background, eventually, json_lines
from support.streams import damaged

from tracker.output import wire
from tracker.output.mock_board import Receiver

KINDS = ["down", "move", "up", "cancel"]
RUNNERS = {"x86-64": [], "arm64": ["qemu-aarch64-static"], "armv7": ["qemu-arm-static"]}


def sealed(payload):
    """Any payload with a right CRC, to reach the checks behind it."""
    return b"\0" + cobs.encode(payload + binascii.crc_hqx(payload, 0xFFFF).to_bytes(2, "little")) + b"\0"


def report(*contacts):
    return wire.encode(wire.Report(0, [wire.Contact(*each) for each in contacts]))


@pytest.fixture(scope="module")
def decoder(root, tmp_path_factory):
    program, android = tmp_path_factory.mktemp("c") / "decode", root / "android"
    flags = [
        "-std=c99",
        "-Wall",
        "-Wextra",
        "-Werror",
        "-fsanitize=address,undefined",
        "-fno-sanitize-recover",
    ]
    sources = [root / "tests/system/decode.c", android / "wire.c", android / "contacts.c"]
    subprocess.run(["gcc", *flags, "-I", android, *sources, "-o", program], check=True)
    return program


@settings(max_examples=400)
@given(st.lists(damaged() | st.binary(max_size=110).map(lambda rest: sealed(b"\1" + rest)), max_size=4))
@example([sealed(b""), sealed(b"\2\0"), b"\xff" * 600, report((1, 32768, 0, 0)), report(*[(1, 0, 0, 0)] * 2)])
@example(
    [report(*[(start + n, 1, 1, 1) for n in range(count)]) for start, count in ((0, 16), (16, 16), (0, 17))]
)
def test_the_c_and_python_decoders_agree(decoder, pieces):
    data, ours, board = b"".join(pieces), wire.Decoder(), Receiver()
    expected = [
        [
            each.sequence,
            [*map(list, each.contacts)],
            sorted([KINDS.index(e.kind), e.id] for e in board.feed(wire.encode(each), 0)),
        ]
        for each in ours.feed(data)
    ]

    # It allocates nothing, and the leak check needs ptrace, which containers often deny.
    output = subprocess.check_output([decoder], input=data, env={"ASAN_OPTIONS": "detect_leaks=0"})
    *lines, damaged_count = json_lines(output)

    assert [[sequence, contacts, sorted(changes)] for sequence, contacts, changes in lines] == expected
    assert damaged_count == ours.damaged


@contextlib.contextmanager
def plugged(link):
    near, far = os.openpty()
    link.symlink_to(os.ttyname(far))
    yield near
    link.unlink()
    os.close(near)
    os.close(far)


@pytest.mark.parametrize("processor", RUNNERS)
def test_each_build_prints_contacts_and_reopens_its_port(receivers, tmp_path, processor):
    with Background(*RUNNERS[processor], receivers[processor], "--print", tmp_path / "tty") as receiver:
        receiver.logs("Waiting for it")
        with plugged(tmp_path / "tty") as line:
            receiver.logs("Listening")
            os.write(line, report((1, 10, 20, 1)) + b"noise" + report((1, 11, 20, 1)) + report((2, 7, 8, 1)))
            eventually(lambda: "cancel" in receiver.out)  # by silence
        with plugged(tmp_path / "tty") as line:
            receiver.logs("Listening", 2)
            os.write(line, report((3, 32767, 0, 1)))
            eventually(lambda: "id 3" in receiver.out)
            assert receiver.end() == 0

        assert [" ".join(line.split()) for line in receiver.out.splitlines()] == [
            "down id 1 x 10 y 20",
            "move id 1 x 11 y 20",
            "up id 1 x 11 y 20",
            "down id 2 x 7 y 8",
            "cancel id 2 x 7 y 8",
            "down id 3 x 32767 y 0",
            "cancel id 3 x 32767 y 0",
        ]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "usage:"),
        (["--baud", "1234", "x"], "not a standard baud rate"),
        (["--print", "/dev/null"], "not a serial port"),
    ],
)
def test_wrong_arguments(receivers, words, cause):
    done = subprocess.run([receivers["x86-64"], *words], capture_output=True, text=True, timeout=20)

    assert done.returncode == 2 and cause in done.stderr


# It stands in for adb and a board: /data/local/tmp is a folder here, and the receiver only prints.
ADB = r"""#!/bin/sh
here() { sed "s|/data/local/tmp|$BOARD|g; s|/data/system|$BOARD|g; s|--baud|--print --baud|"; }
case "$1 $2" in
    "shell getprop") echo x86_64 ;;
    "shell sh") here | sh ;;
    shell*) sh -c "$2" ;;
    push*) cp "$2" "$(echo "$3" | here)" ;;
esac
"""


def test_the_install_script_starts_one_receiver(root, tmp_path):
    for name, text in {"adb": ADB, "getprop": "#!/bin/sh\necho 29\n"}.items():
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    env = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}", "BOARD": str(tmp_path)}

    def install(tty):
        return subprocess.run([root / "android/install", tty], env=env, capture_output=True, text=True)

    with plugged(tmp_path / "tty") as line:
        for _ in range(2):
            assert install(tmp_path / "tty").returncode == 0
        pid = int((tmp_path / "twintouch-receiver.pid").read_text())
        try:
            os.write(line, report((5, 1, 2, 1)))
            eventually(lambda: "down   id 5" in (tmp_path / "twintouch-receiver.log").read_text())
            assert b"--sdk\x0029\x00" in Path(f"/proc/{pid}/cmdline").read_bytes()
        finally:
            os.kill(pid, 15)

    assert (tmp_path / "devices/idc/twintouch.idc").read_text() == (
        root / "android/twintouch.idc"
    ).read_text()

    assert "is not the path of a tty" in install("/dev/tty S1").stderr

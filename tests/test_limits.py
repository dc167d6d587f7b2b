"""Absurd files are refused by name, and a save that is killed leaves nothing."""

import base64
import json
import struct
import subprocess
import sys
from pathlib import Path

import pytest
from support.commands import twintouch
from support.tables import calibration_of, small_table

from tracker import InputError, Tracker
from tracker.support.system import IS_LINUX
from tracker.support.writing import write_atomically

HUGE_PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", 20_000, 20_000) + b"\x08" + bytes(8)

CONFIGS = {
    "nested": "a = " + "[" * 50_000 + "]" * 50_000,
    "dotted": "a." * 100_000 + "a = 1",
    "digits": "[surface]\nwidth_mm = " + "9" * 5000,
    "hex digits": "[surface]\nwidth_mm = 0x" + "9" * 5000,
    "digits as text": '[detection]\ndevice = "' + "9" * 5000 + '"',
    "keys": "".join(f"k{n} = 1\n" for n in range(20_000)),
    "long name": '[[camera]]\ndevice = "' + "a" * 300 + '"',
}
STORED = {
    "nested": "[" * 200_000 + "]" * 200_000,
    "digits": '{"version": ' + "9" * 5000 + "}",
    "keys": json.dumps({f"k{n}": 1 for n in range(20_000)}),
}


def refusal(**files):
    with pytest.raises(InputError) as refused:
        Tracker.open(**files, backend="opencv")
    assert len(str(refused.value)) < 2000
    return str(refused.value)


@pytest.mark.parametrize("text", CONFIGS.values(), ids=CONFIGS)
def test_an_absurd_config(tmp_path, text):
    (tmp_path / "odd.toml").write_text(text)

    assert "odd.toml" in refusal(config=tmp_path / "odd.toml")


@pytest.mark.parametrize("name", ["odd.json", "odd-adjustments.json"])
@pytest.mark.parametrize("text", STORED.values(), ids=STORED)
def test_an_absurd_stored_file(tmp_path, name, text):
    (tmp_path / name).write_text(text)

    assert name in refusal(calibration=tmp_path / "odd.json")


@pytest.mark.parametrize("kind", ["config", "calibration"])
@pytest.mark.linux("/dev/zero")
def test_an_endless_file(kind):
    assert "/dev/zero has more than" in refusal(**{kind: Path("/dev/zero")})


def test_a_calibration_with_a_huge_thumbnail(tmp_path):
    stored = json.loads(calibration_of(small_table()).to_json())
    stored["cameras"][0]["thumbnail"] = base64.b64encode(HUGE_PNG).decode()
    (tmp_path / "odd.json").write_text(json.dumps(stored))

    assert "odd.json is damaged" in refusal(calibration=tmp_path / "odd.json")


def test_control_characters_in_names_stay_text(tmp_path):
    (tmp_path / "c.toml").write_text('[[camera]]\nname = "a\\u001b[2J\\nb"\ndevice = "c\\u001b[2J"')
    done = twintouch("snapshot", "--config", "c.toml", cwd=tmp_path, status=2)

    assert r'Camera "a\x1b[2J\nb"' in done.stderr and "\x1b" not in done.stderr


def test_a_killed_save_leaves_the_old_file_and_the_next_sweeps_up(tmp_path):
    write_atomically(path := tmp_path / "file", b"old")
    program = """import os, pathlib, sys
from tracker.support.writing import write_atomically
os.fsync = lambda _: os.kill(os.getpid(), 9)
write_atomically(pathlib.Path(sys.argv[1]), b"new")"""

    assert subprocess.run([sys.executable, "-c", program, path]).returncode in (9, -9)
    assert path.read_bytes() == b"old" and (len([*tmp_path.iterdir()]) == 1 or not IS_LINUX)
    (tmp_path / ".file.99999999").touch()
    write_atomically(path, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"new"]

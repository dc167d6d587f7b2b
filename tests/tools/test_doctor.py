import json
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from support.commands import twintouch
from support.tables import small_table

from tracker.config import Surface, parse_config
from tracker.flags import Flags
from tracker.output.kinds import kind_of
from tracker.output.usb.gadget import Gadget
from tracker.tools.doctor.checks import examine
from tracker.tools.doctor.hardware import Hardware
from tracker.tools.doctor.starter import starting_config


@pytest.fixture
def board(tmp_path):
    """What Linux shows of an XU4 with two webcams on one bus. Videos stand in for their nodes."""

    def put(name, text="", link=None):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(tmp_path / link) if link else path.write_text(text)

    for n, video in enumerate(small_table(fps=30).save(tmp_path)):
        put(f"dev/video{2 * n}", link=video.name)
        put(f'dev/v4l/by-path/usb-"{n}"-video-index0', link=video.name)
        put(f"sys/class/video4linux/video{2 * n}/index", "0\n")
        put(f"sys/class/video4linux/video{2 * n + 1}/index", "1\n")
        put(f"sys/class/video4linux/{video.name}/device", link=f"sys/devices/usb3/3-1.{n}")
    for port in ("ttySAC0", "ttySAC2"):
        put(f"dev/{port}")
        put(f"sys/class/tty/{port}/type", "87\n")
    put("sys/class/tty/console/active", "tty1 ttySAC2\n")
    put("dev/mali0")
    return Hardware(tmp_path)


def findings(config, hardware):
    return "\n".join(
        f"{each.level} {each.text}" for each in examine(Flags(config).in_usual_places(), hardware)
    )


@pytest.mark.linux("/sys")
def test_init_writes_what_is_plugged_in_and_doctor_looks_it_over(board, tmp_path):
    path = tmp_path / "config.toml"
    path.write_text(starting_config(board, Surface()))
    config = parse_config(path.read_text(), path)

    assert [(each.device.split("/")[-1], each.size) for each in config.camera] == [
        ('usb-"0"-video-index0', (320, 240)),
        ('usb-"1"-video-index0', (320, 240)),
    ]
    assert config.output.targets == [f"serial:{tmp_path}/dev/ttySAC0"]

    path.write_text(path.read_text().replace("115200", "9600").replace("ttySAC0", "ttySAC9"))
    said = findings(path, board)
    for expected in (
        "problem There is none at",
        "320x240",
        "warning 2 cameras share bus 3",
        "warning OpenCL cannot see the Mali",
        "ttySAC9 is absent",
        "9600 baud carries 14 ten-finger reports",
    ):
        assert expected in said


def test_doctor_explains_a_wrong_config_and_proves_opencl(tmp_path, opencl):
    (path := tmp_path / "config.toml").write_text("[surfase]")
    said = findings(path, Hardware(tmp_path))

    assert "did you mean surface?" in said and "passed a trial launch" in said


@pytest.mark.linux("serial ports, since Wine 8 cannot list any")
def test_init_overwrites_nothing_and_doctor_finds_its_file():
    twintouch("init", "--width-mm", 500)

    assert "exists already" in twintouch("init", status=2).stderr
    assert json.loads(twintouch("doctor", "--json", status=1).stdout)[0]["level"] == "ok"


@pytest.mark.linux("/sys")
def test_init_takes_a_usb_device_port_and_doctor_says_what_each_screen_lacks(tmp_path):
    hardware, path, gadget = Hardware(tmp_path), tmp_path / "config.toml", Gadget(tmp_path)

    def lacks():
        return "\n".join(filter(None, (kind_of(spec).lack(tmp_path) for spec in ("usb", "uinput"))))

    assert not parse_config(starting_config(hardware, Surface()), path).output.targets
    assert "no USB device port" in lacks() and ("modprobe uinput" in lacks() or "python-evdev" in lacks())

    (tmp_path / "sys/class/udc/fe980000.usb").mkdir(parents=True)
    path.write_text(starting_config(hardware, Surface()))
    assert parse_config(path.read_text(), path).output.targets == ["usb"]
    assert "problem The USB gadget is not prepared" in findings(path, hardware)

    for file in (gadget.endpoints / "ep0", gadget.folder / "UDC", gadget.folder.with_name("ether") / "UDC"):
        file.parent.mkdir(parents=True)
        file.write_text("fe980000.usb\n")
    assert 'The gadget "ether" holds' in lacks()


@pytest.mark.linux("/sys")
def test_init_finds_the_cameras_among_a_pi_4s_codecs_and_splits_a_stereo_module(tmp_path, monkeypatch):
    (tmp_path / "dev").mkdir()
    for number in (0, *range(10, 17), 2):
        (entry := tmp_path / f"sys/class/video4linux/video{number}").mkdir(parents=True)
        (entry / "index").write_text("0")
        (frames := tmp_path / f"dev/video{number}").mkdir()
        cv2.imwrite(str(frames / "0.png"), np.zeros((48, 128 if number == 2 else 64), np.uint8))
    monkeypatch.setattr(
        "tracker.capture.cameras.node.Node",
        lambda path: SimpleNamespace(is_camera=len(path.name) == 6, close=list),
    )

    config = parse_config(starting_config(Hardware(tmp_path), Surface()), tmp_path / "config.toml")

    assert [(each.path.name, each.part[::2]) for each in config.camera] == [
        ("video0", (0, 1)),
        ("video2", (0, 0.5)),
        ("video2", (0.5, 1)),
    ]


@pytest.mark.parametrize("in_use", [False, True])
@pytest.mark.linux("/sys")
def test_an_install_with_no_headers_is_named(tmp_path, monkeypatch, in_use):
    monkeypatch.setattr("tracker.compiled.in_use", lambda: in_use)

    assert ("with python3-dev" in findings(None, Hardware(tmp_path))) != in_use


@pytest.mark.linux("serial ports, since Wine 8 cannot list any")
def test_init_replaces_a_config_only_when_told_and_keeps_its_page_and_a_copy(tmp_path):
    twintouch("init", "--out", path := tmp_path / "config.toml", "--web", "0.0.0.0:8080")
    first = path.read_text()

    twintouch("init", "--out", path, "--replace", "--width-mm", 600)

    config = parse_config(path.read_text(), path)
    assert (config.surface.width_mm, config.daemon.web) == (600, "0.0.0.0:8080") and config.camera
    assert (tmp_path / "config.toml.previous").read_text() == first

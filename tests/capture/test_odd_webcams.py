"""USB cameras with ways of their own. Only the kernel's side of each call is replaced."""

import contextlib
import errno
import itertools
import time

import numpy as np
import pytest
from support.webcam import v4l2

from tracker.capture.cameras import node, open_grabber
from tracker.capture.cameras.node import Buffer, Mode, Node
from tracker.capture.cameras.pixels import raw_to_grey
from tracker.capture.live import LiveCameras
from tracker.config import Camera, Config, Surface, parse_config
from tracker.errors import CameraError
from tracker.tools.doctor.hardware import Hardware
from tracker.tools.doctor.starter import starting_config

EXPOSURE, GAIN, AUTO = v4l2.V4L2_CID_EXPOSURE, v4l2.V4L2_CID_GAIN, v4l2.V4L2_CID_EXPOSURE_AUTO
AUTOGAIN, PRIORITY = v4l2.V4L2_CID_AUTOGAIN, v4l2.V4L2_CID_EXPOSURE_AUTO_PRIORITY
RATES = {480: [60, 50, 40, 30, 15], 240: [187, 150, 137, 125, 100, 75, 60, 50, 37, 30]}


class Eye(Node):
    """A PS3 Eye as gspca's ov534 shows it. A node with index1 in its name is as uvcvideo's for metadata."""

    name, lists_rates, pulses, fastest = b"USB Camera-B4.09.24.1", True, True, 1000

    def __init__(self, path):
        self._path, self._sequence = path, itertools.count()
        self.values = {AUTO: 0, EXPOSURE: 120, AUTOGAIN: 1, GAIN: 20, PRIORITY: 1}
        super().__init__(path)

    def _call(self, request, it):
        if request == v4l2.VIDIOC_QUERYCAP:
            metadata = "index1" in self._path.name
            it.device_caps = v4l2.V4L2_CAP_META_CAPTURE if metadata else v4l2.V4L2_CAP_VIDEO_CAPTURE
            texts = b"ov534", self.name, self._path.name[:5].encode()
            for field, text in zip((it.driver, it.card, it.bus_info), texts, strict=True):
                field[: len(text)] = text
        elif request == v4l2.VIDIOC_ENUM_FMT and it.index < 2:
            it.pixelformat = v4l2.v4l2_fourcc(*("YUYV", "GRBG")[it.index])
        elif request == v4l2.VIDIOC_S_FMT:
            self._rates, self._bytes = RATES[it.fmt.pix.height], 2 * it.fmt.pix.width * it.fmt.pix.height
        elif request == node.ENUM_FRAMEINTERVALS and self.lists_rates and it.index < len(self._rates):
            it.type, it.numerator, it.denominator = 1, 1, self._rates[it.index]
        elif request == v4l2.VIDIOC_S_PARM:
            period = it.parm.capture.timeperframe
            period.numerator, period.denominator = 1, period.denominator // period.numerator
            self.fps = next(each for each in self._rates if each <= min(period.denominator, self.fastest))
        elif request == v4l2.VIDIOC_QUERYCTRL and it.id in self.values:
            it.maximum = {EXPOSURE: 255, GAIN: 63}.get(it.id, 1)
        elif request == v4l2.VIDIOC_G_CTRL and it.id in self.values:
            it.value = self.values[it.id]
        elif request == v4l2.VIDIOC_S_CTRL and it.id in self.values:
            self.values[it.id] = min(it.value, self.limits(it.id)[1])
        elif request != v4l2.VIDIOC_ENUMINPUT:
            raise OSError(errno.EINVAL, "no such thing")
        return it

    def start(self):
        pass

    def take(self, timeout_s):
        if not self.pulses:
            raise TimeoutError
        time.sleep(0.001)
        sequence = next(self._sequence)
        return Buffer(bytes([sequence % 256]) * self._bytes, sequence / self.fps, sequence, False)


@pytest.fixture
def eye(tmp_path, monkeypatch):
    for port, index in itertools.product("123", "01"):
        (tmp_path / f"usb-{port}-video-index{index}").symlink_to("/dev/null")
    monkeypatch.setattr("tracker.capture.cameras.v4l2.Node", Eye)
    return str(tmp_path / "usb-2-video-index0")


def opened(device, **settings):
    return contextlib.closing(open_grabber(Camera(device=device, **settings)))


@pytest.mark.parametrize(
    ("size", "asked", "fps", "steps"),
    [((640, 480), 60, 60, 61), ((640, 480), 90, 60, 61), ((320, 240), 145, 150, 83)],
)
def test_a_ps3_eye_takes_milliseconds_and_a_rate_that_it_has(eye, size, asked, fps, steps):
    with opened(eye, size=size, fps=asked, format="GRBG", exposure_ms=4, gain=9) as camera:
        assert camera.read().frame.shape == size[::-1]
        assert [camera._node.values[each] for each in (AUTO, EXPOSURE, AUTOGAIN, GAIN)] == [1, steps, 0, 9]

    assert camera.fps == camera._node.fps == fps and list(camera.ignored) == ["fps"] * (asked == 90)
    assert camera.ranges == {"exposure_ms": (0, pytest.approx(255 * 4 / steps, rel=0.01)), "gain": (0, 63)}


def test_the_gain_does_not_adapt_in_the_place_of_a_set_exposure(eye):
    with opened(eye, exposure_ms=4) as camera:
        assert camera._node.values[AUTOGAIN] == 0
    assert camera._node.values[AUTOGAIN] == 1


def test_a_rate_that_is_only_echoed_is_measured_for_the_log_and_for_init(eye, monkeypatch, tmp_path, caplog):
    monkeypatch.setattr(Eye, "lists_rates", False)
    monkeypatch.setattr(Eye, "fastest", 40)
    monkeypatch.setattr(Hardware, "devices", lambda _: [eye])
    with LiveCameras(Config(camera=[Camera(device=eye)]), patient=False) as cameras:
        next(each for each in cameras if cameras.feeds[0].frames > 60)
    assert caplog.text.count("sends 40 fps, though it was set to 60") == 1

    (written,) = parse_config(starting_config(Hardware(tmp_path), Surface()), tmp_path / "c.toml").camera

    assert (written.fps, written.format) == (40, "YUYV")


def test_a_metadata_node_names_its_own_camera(eye):
    with pytest.raises(CameraError, match=f"has only metadata. Set its device to {eye}"):
        opened(eye.replace("index0", "index1"))


def test_a_variable_rate_is_turned_off_and_an_arducams_trigger_is_not(eye, monkeypatch):
    with opened(eye) as camera:
        assert camera._node.values[PRIORITY] == 0

    monkeypatch.setattr(Eye, "name", b"Arducam OV9281 USB Camera: Ardu")
    with opened(eye) as camera:
        camera.read()
        assert camera._node.values[PRIORITY] == 1
        camera._node.pulses = False
        with pytest.raises(CameraError, match="wait for an external trigger"):
            camera.read()


@pytest.mark.parametrize(
    ("fourcc", "cell"), [("BA81", "BGGR"), *((each, each) for each in ("GBRG", "GRBG", "RGGB"))]
)
@pytest.mark.parametrize(("colour", "grey"), [("R", 60), ("G", 117), ("B", 23)])
def test_each_bayer_layout_weighs_its_colours_as_luma_does(fourcc, cell, colour, grey):
    mosaic = np.tile(np.reshape([200 * (each == colour) for each in cell], (2, 2)), (4, 5)).astype(np.uint8)

    assert raw_to_grey(mosaic.tobytes(), Mode(fourcc, (8, 8), 10, 30)) == pytest.approx(grey, abs=1)

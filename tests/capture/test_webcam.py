"""Webcams by number and name. The stand-in for DirectShow does what OpenCV's source says that it does."""

import cv2
import numpy as np
import pytest

from tracker.capture.cameras import node_of
from tracker.capture.cameras.webcam import Webcam, ways_to
from tracker.config import Camera, parse_config
from tracker.errors import CameraError
from tracker.support.system import webcams
from tracker.support.system.webcams import AVFOUNDATION, DSHOW, MSMF, Listed

WAYS = [
    Listed(0, "Integrated Camera", DSHOW),
    Listed(1, "HD Pro C920", DSHOW),
    Listed(0, "HD Pro C920", MSMF),
]
MJPG, YUY2 = (cv2.VideoWriter.fourcc(*each) for each in ("MJPG", "YUY2"))


class Capture:
    """A new rate or size drops the format. Only macOS takes no controls."""

    def __init__(self, number, backend):
        self.backend, self.values = backend, {cv2.CAP_PROP_FOURCC: YUY2}

    def isOpened(self):
        return True

    def set(self, key, value):
        if key in (cv2.CAP_PROP_FPS, cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT):
            self.values[cv2.CAP_PROP_FOURCC] = YUY2
        elif self.backend == AVFOUNDATION or key == cv2.CAP_PROP_FOCUS:
            return False
        self.values[key] = value
        return True

    def get(self, key):
        return self.values[key]

    def read(self):
        return True, np.zeros((480, 640, 3), np.uint8)

    def release(self):
        pass


def opened(monkeypatch, ways, **settings):
    monkeypatch.setattr(webcams, "listed", lambda: ways)
    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    camera = Webcam(Camera(device="0", **settings))
    assert camera.read().frame.shape == (480, 640)
    return camera


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("0", "webcam:0"),
        ("HD Pro C920", "webcam:HD Pro C920"),
        ("USB2.0 Camera", "webcam:USB2.0 Camera"),
        ("webcam:C920", "webcam:C920"),
        ("7", None),
        ("my hands.avi", None),
        ("left", None),
    ],
)
def test_a_number_or_a_name_is_a_webcam_unless_there_is_such_a_file(tmp_path, given, meant):
    (tmp_path / "7").mkdir()

    (camera,) = parse_config(f'[[camera]]\ndevice = "{given}"', tmp_path / "config.toml").camera

    assert camera.device == (meant or str(tmp_path / given))


def test_on_linux_a_number_is_its_nodes():
    assert node_of("webcam:2") == "/dev/video2"


def test_the_second_back_end_is_asked_for_the_same_camera_and_not_the_same_number():
    assert ways_to("webcam:1", WAYS) == ways_to("webcam:c920", WAYS) == WAYS[1:]
    assert ways_to("webcam:0", WAYS) == WAYS[:1]


@pytest.mark.parametrize(("wanted", "cause"), [("5", 'absent.*1 is "HD Pro C920"'), ("r", "several webcams")])
def test_a_webcam_that_is_absent_or_unclear_lists_the_others(wanted, cause):
    with pytest.raises(CameraError, match=cause):
        ways_to(f"webcam:{wanted}", WAYS)


def test_what_a_camera_does_not_take_is_said_and_its_exposure_is_given_back(monkeypatch):
    camera = opened(monkeypatch, WAYS, size=(1280, 720), exposure_ms=3, gain=20, focus=5)
    values = camera._capture.values

    assert (
        values[cv2.CAP_PROP_FOURCC],
        values[cv2.CAP_PROP_EXPOSURE],
        values[cv2.CAP_PROP_AUTO_EXPOSURE],
    ) == (MJPG, -8, 0)
    assert (
        camera.ignored.keys() == {"size", "exposure_ms", "focus"} and "3.91" in camera.ignored["exposure_ms"]
    )
    camera.close()
    assert values[cv2.CAP_PROP_AUTO_EXPOSURE] == 1


def test_macos_offers_no_controls(monkeypatch):
    camera = opened(monkeypatch, [Listed(0, "FaceTime HD Camera", AVFOUNDATION)], exposure_ms=4)

    assert not camera.ranges and camera.ignored.keys() == {"exposure_ms"}

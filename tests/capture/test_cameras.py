"""The kinds of live camera, each against a stand-in."""

import contextlib
import http.server
import itertools
import os
import sys
import threading
import time
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from support.commands import twintouch
from support.picamera import IMX219, IMX708, Picamera2
from support.sending import free_port
from support.webcam import AUTO, EXPOSURE, MANUAL, Webcam

from tracker.capture.cameras import open_grabber, ribbon, tuning, v4l2
from tracker.capture.cameras.node import Mode
from tracker.capture.cameras.pixels import raw_to_grey
from tracker.capture.clips import RELEASE
from tracker.capture.jpeg import picture_of
from tracker.capture.live import LiveCameras
from tracker.config import Camera, Config, Surface, parse_config
from tracker.errors import CameraError, InputError
from tracker.tools.doctor.hardware import Hardware
from tracker.tools.doctor.starter import starting_config

GREY = np.arange(24, dtype=np.uint8).reshape(4, 6) * 10


@pytest.mark.parametrize(
    ("fourcc", "pixels"),
    [
        ("GREY", GREY),
        ("NV12", np.vstack([GREY, GREY[:2] * 0])),
        ("YUYV", np.dstack([GREY, GREY * 0])),
        ("UYVY", np.dstack([GREY * 0, GREY])),
        ("RGB3", np.dstack([GREY] * 3)),
        ("Y10", GREY.astype("<u2") * 4),
        ("Y12", GREY.astype("<u2") * 16),
    ],
)
def test_raw_formats_with_padded_rows(fourcc, pixels):
    rows = [row.tobytes() + b"\xff" * 10 for row in pixels]
    mode = Mode(fourcc, (6, 4), len(rows[0]), 30)

    np.testing.assert_array_equal(raw_to_grey(b"".join(rows), mode), GREY)
    assert raw_to_grey(b"".join(rows[:3]), mode) is None


@pytest.fixture
def webcam(tmp_path, monkeypatch):
    """Its settings, and the requests that it follows."""
    (device := tmp_path / "left").symlink_to("/dev/null")
    monkeypatch.setattr(v4l2, "Node", Webcam)
    monkeypatch.setattr(Webcam, "asked", (requests := {}).get)
    return Camera(device=str(device), size=(320, 240), fps=200, exposure_ms=4), requests


def test_controls_are_set_again_once_it_streams_and_whenever_they_change(webcam, monkeypatch, caplog):
    monkeypatch.setattr(v4l2, "CHECK_S", 0)
    camera = open_grabber(webcam[0])
    camera.read()
    assert camera._node.get(AUTO) == MANUAL and not caplog.text

    camera._node.set(AUTO, 3)
    camera.read()

    assert camera._node.get(AUTO) == MANUAL and "went over to automatic exposure" in caplog.text


def test_controls_are_left_as_they_were_found(webcam):
    camera = open_grabber(webcam[0])
    camera.read()
    assert (camera._node.get(AUTO), camera._node.get(EXPOSURE)) == (MANUAL, 40)
    camera.close()

    assert (camera._node.get(AUTO), camera._node.get(EXPOSURE)) == (3, 300)


def test_lost_frames_are_counted_by_their_sequence_and_a_wrong_size_is_named(webcam):
    camera = open_grabber(webcam[0])
    camera.read()
    for _ in range(3):
        camera._node.take(1)
    assert camera.read().lost == 3

    webcam[1]["left"] = "resized"

    assert "100x100 pixels, though it agreed to 320x240" in camera.read().flaw


def test_a_camera_whose_first_frames_are_damaged_starts(webcam):
    webcam[1]["left"] = "resized"
    with LiveCameras(Config(camera=[webcam[0]]), patient=False) as cameras:
        frame_sets = iter(cameras)
        assert "though it agreed" in next(each.faults[0] for each in frame_sets if each.faults[0])
        webcam[1].clear()

        cameras.wait_for_all()

        assert cameras.feeds[0].size == (320, 240)


def test_parts_of_one_device_share_one_opening_and_one_frame(webcam):
    halves = [
        webcam[0].model_copy(update={"part": (0, 0, 0.5, 1)}),
        Camera(device=webcam[0].device, part=(0.5, 0, 1, 1)),
    ]
    with LiveCameras(Config(camera=halves), patient=False, calibrated=[(160, 240)] * 2) as cameras:
        left, right = next(each.frames for each in cameras if each.frames[0])
    assert left is right and cameras.feeds[0] is cameras.feeds[1]

    with pytest.raises(InputError, match="share a device, and differ in fps"):
        LiveCameras(Config(camera=[halves[0], halves[1].model_copy(update={"fps": 30})]), patient=False)


@pytest.mark.parametrize("scheme", ["rtsp", "ftp"])
def test_the_doctor_explains_a_stream_and_shows_no_password(tmp_path, scheme):
    (config := tmp_path / "c.toml").write_text(
        f'[[camera]]\ndevice = "{scheme}://me:s3cret@127.0.0.1:{free_port()}/a"'
    )

    done = twintouch("doctor", "--config", config, status=1)

    assert (
        "cannot be reached at rtsp://127.0.0.1:" if scheme == "rtsp" else "begins with rtsp://"
    ) in done.stdout
    assert "s3cret" not in done.stdout + done.stderr


def test_motion_jpeg_over_http_stays_undecoded_and_its_end_is_a_fault(monkeypatch):
    jpeg = cv2.imencode(".jpg", np.full((48, 64, 3), 90, np.uint8))[1].tobytes()
    monkeypatch.delenv("http_proxy", raising=False)

    class Streamer(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            part = b"--x\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(jpeg), jpeg)
            self.wfile.write(
                b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace;boundary=x\r\n\r\n" + part * 60
            )

    with http.server.HTTPServer(("127.0.0.1", 0), Streamer) as server:
        threading.Thread(target=server.handle_request).start()
        camera, frames = open_grabber(Camera(device=f"http://127.0.0.1:{server.server_port}/video")), []
        with pytest.raises(CameraError, match="has stopped streaming"):
            frames.extend(each.frame for each in iter(camera.read, None))

    assert [picture_of(frame).mean() for frame in frames] == [90] * 60
    assert RELEASE == (4, 6) or frames == [jpeg] * 60  # that release does not name a stream's codec


TUNING = """{"version": 2.0, "algorithms": [
    {"rpi.alsc": {"n_iter": 100, "omega": 1.3}}, {"rpi.contrast": {"gamma_curve": [0, 0]}}, {"rpi.awb": {}}
]}"""


@pytest.fixture
def pi(monkeypatch, tmp_path):
    (installed := tmp_path / "ipa/rpi/vc4").mkdir(parents=True)
    (installed / "imx219.json").write_text(TUNING)
    (installed / "damaged.json").write_text("{")
    monkeypatch.setenv(tuning.SEARCH_PATH, str(tmp_path / "ipa"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(Picamera2, "tuning", None)
    tuning.use_steady_tuning.cache_clear()
    monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=Picamera2))
    monkeypatch.setitem(
        sys.modules, "libcamera", SimpleNamespace(ColorSpace=SimpleNamespace(Sycc=lambda: "sYCC"))
    )
    monkeypatch.setattr(ribbon, "READ_S", 0.05)


def test_a_ribbon_camera_gives_its_grey_plane_with_the_sensors_time(pi):
    settings = Camera(device="picamera:1", size=(1000, 600), fps=200, exposure_ms=2.5, gain=20)
    with contextlib.closing(open_grabber(settings)) as camera:
        for frame, t, *_ in itertools.islice(iter(camera.read, None), 10):
            assert frame.shape == (600, 1000) and frame.max() == 7 and time.monotonic() - t >= 0.05
        controls, camera._camera.loose = camera._camera.controls, True
        with pytest.raises(CameraError, match="Check its ribbon cable"):
            camera.read()

    assert (controls["ExposureTime"], controls["AnalogueGain"], controls["NoiseReductionMode"]) == (
        2500,
        16,
        0,
    )
    assert list(camera.ignored.values()) == [
        "did not take fps = 200: it has 120.",
        "did not take gain = 20.0: it has 16.0.",
    ]
    with pytest.raises(CameraError, match="there is no picamera:3"):
        open_grabber(Camera(device="picamera:3"))


@pytest.mark.parametrize(
    ("sensor", "size", "fps", "chosen"),
    [
        (IMX219, (640, 480), 30, ((1640, 1232), 10)),
        (IMX219, (640, 480), 60, ((1640, 1232), 8)),
        (IMX219, (1920, 1080), 15, ((3280, 2464), 10)),
        (IMX219, (640, 480), 120, ((640, 480), 10)),
        (IMX708, (640, 480), 60, ((2304, 1296), 10)),
        (IMX708, (1280, 720), 90, ((1536, 864), 10)),
    ],
)
def test_a_ribbon_camera_sees_as_much_as_its_rate_allows(pi, monkeypatch, sensor, size, fps, chosen):
    monkeypatch.setattr(Picamera2, "sensor_modes", sensor)
    with contextlib.closing(open_grabber(Camera(device="picamera:0", size=size, fps=fps))) as camera:
        assert (camera._camera.mode["size"], camera._camera.mode["bit_depth"]) == chosen


@pytest.mark.parametrize("listed_first", [False, True])
def test_nothing_in_a_ribbon_camera_adapts_to_the_scene(pi, listed_first):
    assert not listed_first or ribbon.ribbon_cameras()
    with contextlib.closing(open_grabber(Camera(device="picamera:0", exposure_ms=4))) as camera:
        assert camera._camera.controls["AnalogueGain"] == 1

    assert Picamera2.tuning["algorithms"] == [
        {"rpi.alsc": {"n_iter": 0, "omega": 1.3}},
        {"rpi.contrast": {"gamma_curve": [0, 0], "ce_enable": 0}},
        {"rpi.awb": {}},
    ]


@pytest.mark.parametrize("step", ["acquire", "configure", "allocate"])
def test_a_ribbon_camera_that_fails_to_open_leaves_no_pipe(pi, monkeypatch, step):
    monkeypatch.setattr(Picamera2, "fails_at", step)
    pipes, pipe = [], os.pipe
    monkeypatch.setattr(os, "pipe", lambda: pipes.extend(pipe()) or pipes)

    with pytest.raises(CameraError, match=f"no {step}"):
        open_grabber(Camera(device="picamera:0"))

    assert [os.access(f"/proc/self/fd/{each}", os.F_OK) for each in pipes] == [False, False]


def test_init_finds_both_ribbon_cameras_and_writes_the_rate_that_they_were_set_to(pi, tmp_path):
    config = parse_config(starting_config(Hardware(tmp_path), Surface()), tmp_path / "c.toml")

    assert [(each.device, each.fps) for each in config.camera] == [("picamera:0", 60), ("picamera:1", 60)]


def test_without_picamera2_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(CameraError, match="Install python3-picamera2"):
        open_grabber(Camera(device="picamera:0"))

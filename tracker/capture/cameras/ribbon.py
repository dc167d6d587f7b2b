"""A Raspberry Pi's ribbon camera, through picamera2."""

import contextlib
import threading
from collections.abc import Iterator
from typing import Any

from tracker.capture.cameras.grabber import Capture, Grabber, believable
from tracker.config import RIBBON, Camera
from tracker.errors import CameraError
from tracker.support.frames import size_text

READ_S = 2
BUFFERS = 4
NO_LIBRARY = "needs picamera2. Install python3-picamera2 with apt, and twintouch as docs/cameras.md says."
CONTROLS = {
    "exposure_ms": ("ExposureTime", 1000),
    "gain": ("AnalogueGain", 1.0),
    "focus": ("LensPosition", 1.0),
}

_opening = threading.Lock()  # all cameras share one manager


def ribbon_cameras() -> list[str]:
    """Return the device of each. libcamera lists USB cameras too, which V4L2 serves better."""
    try:
        from picamera2 import Picamera2
    except ImportError:
        return []
    return [
        f"{RIBBON}{n}" for n, each in enumerate(Picamera2.global_camera_info()) if "/usb" not in each["Id"]
    ]


class RibbonCamera(Grabber):
    """Its picture is the grey plane of YUV420, at full range and with no denoising."""

    silence = "opened but sends no frames. Check both ends of its ribbon cable."

    def __init__(self, settings: Camera) -> None:
        super().__init__(settings)
        try:
            import libcamera
            from picamera2 import Picamera2
        except ImportError as error:
            raise CameraError(NO_LIBRARY) from error
        number, period_us = int((settings.device or "").removeprefix(RIBBON)), round(1e6 / settings.fps)
        with _opening, _explained("cannot be opened"), contextlib.ExitStack() as stack:
            if number >= len(Picamera2.global_camera_info()):
                raise CameraError(
                    f"is absent: there is no {settings.device}. `twintouch doctor` lists cameras."
                )
            self._camera: Any = stack.enter_context(contextlib.closing(Picamera2(number)))
            steady = {"NoiseReductionMode": 0, "Sharpness": 0.0, "AwbEnable": False, "AfMode": 0}
            controls = {name: value for name, value in steady.items() if name in self._camera.camera_controls}
            self._camera.configure(
                self._camera.create_video_configuration(
                    main={"format": "YUV420", "size": settings.size},
                    colour_space=libcamera.ColorSpace.Sycc(),
                    buffer_count=BUFFERS,
                    controls=controls | {"FrameDurationLimits": (period_us, period_us)},
                )
            )
            self._read_back(period_us)
            self.adjust(settings)
            self._camera.start()
            stack.pop_all()

    def read(self) -> Capture:
        with _explained("has stopped"):
            request = self._camera.wait(self._camera.capture_request(wait=False), READ_S)
        try:
            width, height = self._size
            frame, metadata = request.make_array("main")[:height, :width], request.get_metadata()
        finally:
            request.release()
        return Capture(frame, believable(metadata.get("SensorTimestamp", 0) / 1e9))

    def adjust(self, settings: Camera) -> None:
        for key, value in settings.controls.items():
            name, per_unit = CONTROLS[key]
            if limits := self.ranges.get(key):
                self._compare(key, value, nearest := min(max(value, limits[0]), limits[1]))
                self._camera.set_controls({name: type(per_unit)(nearest * per_unit)})
            else:
                self._compare(key, value, "no such control")

    def close(self) -> None:
        self._camera.cancel_all_and_flush()  # or closing would wait for a frame that timed out
        with _opening, contextlib.suppress(RuntimeError):
            self._camera.close()

    def _read_back(self, period_us: int) -> None:
        """The controls' ranges follow the sensor's mode, so they are known only now."""
        offered, self._size = (
            self._camera.camera_controls,
            self._camera.camera_configuration()["main"]["size"],
        )
        self._compare("size", size_text(self.settings.size), size_text(self._size))
        self.fps = 1e6 / max(period_us, offered["FrameDurationLimits"][0])
        self._compare("fps", round(self.settings.fps), round(self.fps))
        for key, (name, per_unit) in CONTROLS.items():
            if name in offered:  # 0 stands for no upper limit
                self.ranges[key] = offered[name][0] / per_unit, (offered[name][1] or period_us) / per_unit


@contextlib.contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except (RuntimeError, OSError) as error:
        cause = str(error).rstrip(".") or "no frame came"
        raise CameraError(
            f"{what} ({cause}). Check its ribbon cable, and that no other program has it."
        ) from error

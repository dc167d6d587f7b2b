"""A Raspberry Pi's ribbon camera, through picamera2."""

import contextlib
import logging
import os
import threading
from collections.abc import Iterator
from typing import Any

from tracker.capture.cameras.grabber import Capture, Grabber, believable
from tracker.capture.cameras.sensor_modes import seen_px, widest_mode
from tracker.capture.cameras.tuning import use_steady_tuning
from tracker.config import Camera
from tracker.errors import CameraError, InputError
from tracker.support.addresses import RIBBON
from tracker.support.frames import size_text

log = logging.getLogger(__name__)

READ_S = 2  # for a frame, before it is opened again
BUFFERS = 4  # picamera2's own number for a preview
NO_LIBRARY = "needs picamera2. Install python3-picamera2 with apt, and twintouch as docs/cameras.md says."
CROPPED = "The camera at %s sees %.0f %% of its sensor's width at %g fps, and all of it up to %d fps."
CROPPED_SHARE = 0.95  # of the sensor's view: modes differ by a few rows anyway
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
    with _opening, contextlib.suppress(InputError):  # opening the camera will say so
        use_steady_tuning()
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
            try:
                use_steady_tuning()
            except InputError as error:
                raise CameraError(f"cannot be tuned. {error}") from error
            if number >= len(Picamera2.global_camera_info()):
                raise CameraError(
                    f"is absent: there is no {settings.device}. `twintouch doctor` lists cameras."
                )
            self._camera: Any = stack.enter_context(contextlib.closing(_opened(Picamera2, number)))
            steady = {"NoiseReductionMode": 0, "Sharpness": 0.0, "AwbEnable": False, "AfMode": 0}
            controls = {name: value for name, value in steady.items() if name in self._camera.camera_controls}
            self._camera.configure(
                self._camera.create_video_configuration(
                    main={"format": "YUV420", "size": settings.size},
                    sensor=self._sensor(),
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
        controls = {}
        if settings.exposure_ms and "gain" in self.ranges:  # or the gain would adapt in its place
            controls["AnalogueGain"] = float(self.ranges["gain"][0])
        for key, value in settings.controls.items():
            name, per_unit = CONTROLS[key]
            if limits := self.ranges.get(key):
                self._compare(key, value, nearest := min(max(value, limits[0]), limits[1]))
                controls[name] = type(per_unit)(nearest * per_unit)
            else:
                self._compare(key, value, "no such control")
        self._camera.set_controls(controls)

    def close(self) -> None:
        self._camera.cancel_all_and_flush()  # or closing would wait for a frame that timed out
        with _opening, contextlib.suppress(RuntimeError):
            self._camera.close()

    def _sensor(self) -> dict[str, Any]:
        size, modes = self.settings.size, [each for each in self._camera.sensor_modes if "size" in each]
        if not modes:  # a USB camera
            return {}
        mode, whole = widest_mode(modes, size, self.settings.fps), widest_mode(modes, size, 0)
        if (share := seen_px(mode, size) / seen_px(whole, size)) < CROPPED_SHARE:
            fps = max(each["fps"] for each in modes if seen_px(each, size) == seen_px(whole, size))
            log.info(CROPPED, self.settings.device, 100 * share, self.settings.fps, fps)
        return {"output_size": mode["size"], "bit_depth": mode["bit_depth"]}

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


def _opened(picamera2: Any, number: int) -> Any:
    """Its constructor makes a pipe first, and if it then fails, nothing closes that."""
    camera = picamera2.__new__(picamera2)
    try:
        camera.__init__(number)
    except Exception:
        with contextlib.suppress(
            KeyError, AttributeError
        ):  # it lets go of the camera, and trips over the rest
            camera.close()
        camera.is_open = False
        if hasattr(camera, "notifymeread") and not camera.notifymeread.closed:
            camera.notifymeread.close()
            os.close(camera.notifyme_w)
        raise
    return camera


@contextlib.contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except (RuntimeError, OSError) as error:
        cause = str(error.__cause__ or error).rstrip(".") or "no frame came"
        raise CameraError(
            f"{what} ({cause}). Check its ribbon cable, and that no other program has it."
        ) from error

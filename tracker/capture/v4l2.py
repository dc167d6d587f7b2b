"""A Linux camera: set up, checked, and read."""

import os
import time
from pathlib import Path
from typing import Any, get_args

import cv2
import numpy as np

from tracker.capture.clips import fourcc_of
from tracker.capture.jpeg import jpeg_size
from tracker.config import Camera, Format
from tracker.errors import CameraError
from tracker.support.frames import size_text
from tracker.types import MAX_SIDE_PX, Array, Frame, Size

MANUAL_EXPOSURE = 1
EXPOSURE_UNIT_MS = 0.1
BUFFERS = 4  # one would halve the rate; the camera's thread keeps them empty
OLDEST_S = 1
RAW_FORMATS = get_args(Format)
NO_FRAMES = (
    "opened but sends no frames. Another program may hold it, or its USB bus cannot carry the stream: "
    'set format = "MJPG", or move a camera to another bus.'
)


class V4L2Camera:
    """A grabber for a Video4Linux device."""

    format: str

    def __init__(self, settings: Camera) -> None:
        self._settings = settings
        self.ignored: list[str] = []
        device = Path(settings.device or "")
        if not device.exists():
            raise CameraError(
                f"is absent: there is no {device}. Check the cable; `twintouch doctor` lists cameras."
            )
        if not os.access(device, os.R_OK | os.W_OK):
            raise CameraError(
                f"cannot be opened: {device} is not ours to use. Add this user to the group video."
            )
        self._capture: Any = cv2.VideoCapture(str(device), cv2.CAP_V4L2)
        if not self._capture.isOpened():
            raise CameraError(f"cannot be opened: {device} is no camera, or another program holds it.")
        self._set_up()
        self._last: tuple[float, Array] | None = None

    def read(self) -> tuple[Frame | None, float]:
        """Return the next frame, None if it has the wrong size, and its time by time.monotonic."""
        try:
            data = self._capture.retrieve()[1] if self._capture.grab() else None
        except cv2.error as error:
            raise CameraError("sent a frame that OpenCV cannot read. Try another format.") from error
        if data is None:
            raise CameraError("was unplugged, or has stopped." if self._last else NO_FRAMES)
        stamp, now = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, time.monotonic()
        if self._last and stamp == self._last[0] and np.array_equal(data, self._last[1]):
            raise CameraError("repeats its last frame, as an unplugged one does.")
        self._last = stamp, data
        # The driver's clock is ours, but it can overflow after 25 days on 32-bit systems.
        return self._frame_of(data), stamp if 0 <= now - stamp < OLDEST_S else now

    def close(self) -> None:
        self._capture.release()

    def _set_up(self) -> None:
        """The order matters, and `set` returns True for what it did not apply, so all is read back."""
        capture, wanted = self._capture, self._settings
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*wanted.format))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, wanted.size[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, wanted.size[1])
        capture.set(cv2.CAP_PROP_BUFFERSIZE, BUFFERS)
        numbers = [("fps", cv2.CAP_PROP_FPS, wanted.fps, 1.0)]
        if wanted.exposure_ms is not None:
            numbers.append(("exposure_ms", cv2.CAP_PROP_EXPOSURE, wanted.exposure_ms, EXPOSURE_UNIT_MS))
        if wanted.gain is not None:
            numbers.append(("gain", cv2.CAP_PROP_GAIN, wanted.gain, 1))
        for key, control, value, unit in numbers:
            if control == cv2.CAP_PROP_EXPOSURE:
                capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, MANUAL_EXPOSURE)
            capture.set(control, round(value / unit))
            if abs((got := capture.get(control) * unit) - value) > max(0.05 * value, unit / 2):
                self._report(key, f"{value:g}", f"{got:g}" if got >= 0 else "no such control")

        self.format = fourcc_of(capture)
        self._size: Size = (
            int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)),
            int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT)),
        )
        if not 0 < min(self._size) <= max(self._size) <= MAX_SIDE_PX:
            raise CameraError(
                f"reports a size of {size_text(self._size)}. Check the cable, or set another size."
            )
        if self.format != wanted.format:
            self._report("format", wanted.format, self.format)
        if self._size != wanted.size:
            self._report("size", size_text(wanted.size), size_text(self._size))
        capture.set(cv2.CAP_PROP_CONVERT_RGB, int(self.format not in RAW_FORMATS))

    def _report(self, key: str, wanted: str, got: str) -> None:
        self.ignored.append(f"did not take {key} = {wanted}: it has {got}.")

    def _frame_of(self, data: Array) -> Frame | None:
        if self.format != "MJPG":
            return raw_to_grey(data, self.format, self._size)
        return jpeg if jpeg_size(jpeg := data.tobytes()) == self._size else None


def raw_to_grey(data: Array, fourcc: str, size: Size) -> Array | None:
    if fourcc not in RAW_FORMATS:
        return np.asarray(cv2.cvtColor(data, cv2.COLOR_BGR2GRAY))
    if data.ndim == 1 or len(data) == 1:  # some releases of OpenCV give one flat row
        if data.size != size[0] * size[1] * (2 if fourcc == "YUYV" else 1):
            return None
        data = data.reshape(size[1], size[0], -1)
    return np.asarray(cv2.extractChannel(data, 0))

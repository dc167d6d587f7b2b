"""A webcam by its number or its name, and on Windows and macOS its frames, through OpenCV."""

import math
import time
from collections.abc import Sequence
from typing import Any

import cv2

from tracker.capture.cameras.grabber import Capture, Grabber
from tracker.capture.clips import fourcc_of
from tracker.config import Camera
from tracker.errors import CameraError
from tracker.support.addresses import WEBCAM
from tracker.support.frames import grey, size_of, size_text
from tracker.support.system import webcams
from tracker.support.system.webcams import Listed

MEASURE_S = 1  # of frames, for its true rate
FOURCCS = {"MJPG": "MJPG", "YUYV": "YUY2", "GREY": "Y800"}  # as Windows calls them
PROPERTIES = {"exposure_ms": cv2.CAP_PROP_EXPOSURE, "gain": cv2.CAP_PROP_GAIN, "focus": cv2.CAP_PROP_FOCUS}
AUTOMATIC = {"exposure_ms": cv2.CAP_PROP_AUTO_EXPOSURE, "focus": cv2.CAP_PROP_AUTOFOCUS}
RANGES = {
    "exposure_ms": (0.25, 32.0),
    "gain": (0.0, 255.0),
}  # usual ones: OpenCV tells none


def webcam_devices() -> list[str]:
    """Return each as the config names it: by its name, unless another has the same."""
    ways = webcams.listed()
    names = [each.name for each in ways if each.backend == ways[0].backend]
    return [
        f"{WEBCAM}{each.name if names.count(each.name) == 1 else each.number}" for each in ways[: len(names)]
    ]


def ways_to(device: str, ways: Sequence[Listed]) -> list[Listed]:
    """The back ends count differently, so a number is the first one's. Others are tried by its name."""
    wanted, first = device.removeprefix(WEBCAM), [each for each in ways if each.backend == ways[0].backend]
    if wanted.isdecimal():
        found = [each for each in first if each.number == int(wanted)]
    else:
        found = [each for each in first if each.name.lower() == wanted.lower()]
        found = found or [each for each in first if wanted.lower() in each.name.lower()]
    if len(found) != 1:
        known = ", ".join(f'{each.number} is "{each.name}"' for each in first)
        trouble = (
            f'is not clear: several webcams are "{wanted}"'
            if found
            else f'is absent: no webcam is "{wanted}"'
        )
        raise CameraError(
            f"{trouble}. {f'Give a number or a name: {known}' if known else 'None is plugged in'}."
        )
    namesakes = [each for each in ways if each.name == found[0].name]
    return namesakes if len(namesakes) == len({each.backend for each in namesakes}) else found


class Webcam(Grabber):
    """Its frames are timed as they arrive: DirectShow and AVFoundation give OpenCV no timestamps."""

    def __init__(self, settings: Camera) -> None:
        super().__init__(settings)
        self._capture, self._backend = _opened(ways_to(settings.device or "", webcams.listed()))
        self._first: float | None = None
        self._frames, self._manual = 0, set[str]()
        # In DirectShow, a new rate drops the format, and a format keeps the size that there is.
        self._capture.set(cv2.CAP_PROP_FPS, settings.fps)
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, settings.size[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, settings.size[1])
        if self._backend == webcams.DSHOW:
            self._capture.set(
                cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*FOURCCS.get(settings.format, "MJPG"))
            )
            got = fourcc_of(self._capture)
            self.format = next((name for name, code in FOURCCS.items() if code == got), got)
        if "format" in settings.model_fields_set or self.format:
            self._compare("format", settings.format, self.format or "one of the system's choice")
        self.ranges = {} if self._backend == webcams.AVFOUNDATION else dict(RANGES)
        self.adjust(settings)

    def read(self) -> Capture:
        picture, now = self._capture.read()[1], time.monotonic()
        if picture is None:
            raise CameraError(
                "was unplugged, or has stopped." if self._frames else f"sends no frames. {webcams.REFUSAL}"
            )
        if self._first is None:
            self._first = now
            self._compare("size", size_text(self.settings.size), size_text(size_of(picture)))
        elif (
            not self.measured_fps and now - self._first >= MEASURE_S
        ):  # what it says is only what it was asked
            self.measured_fps = round(self._frames / (now - self._first), 1)
        self._frames += 1
        return Capture(grey(picture), now)

    def adjust(self, settings: Camera) -> None:
        self.settings = settings
        for key, wanted in settings.controls.items():
            value = round(
                math.log2(wanted / 1000) if key == "exposure_ms" else wanted
            )  # it has only doublings
            if key in AUTOMATIC and self._capture.set(AUTOMATIC[key], 0):
                self._manual.add(key)
            if not self._capture.set(PROPERTIES[key], value):
                self._compare(key, f"{wanted:g}", "no such control, or no such value")
                continue
            got = self._capture.get(PROPERTIES[key]) if self._backend == webcams.DSHOW else value
            got = 1000 * 2**got if key == "exposure_ms" else got
            self._compare(
                key, f"{wanted:g}", f"{wanted:g}" if math.isclose(got, wanted, rel_tol=0.05) else f"{got:.3g}"
            )

    def close(self) -> None:
        """Windows keeps a camera's controls, and the next video call would be dark."""
        for key in self._manual:
            self._capture.set(AUTOMATIC[key], 1)
        self._capture.release()


def _opened(ways: Sequence[Listed]) -> tuple[Any, int]:
    for each in ways:
        if (capture := cv2.VideoCapture(each.number, each.backend)).isOpened():
            return capture, each.backend
    raise CameraError(f"cannot be opened. {webcams.REFUSAL}")

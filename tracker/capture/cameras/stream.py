"""A network camera, by RTSP or HTTP."""

import time

import cv2

from tracker.capture.cameras.grabber import Capture, Grabber
from tracker.capture.clips import VideoReader
from tracker.config import Camera
from tracker.errors import CameraError

OPEN_S, READ_S = 4, 1.5  # OpenCV's own are 30 s


class Stream(Grabber):
    """Its frames are timed as they arrive. Its size, rate and exposure are set on the camera itself."""

    longest_still_s = 12.0  # a codec repeats a still scene until its next keyframe

    def __init__(self, settings: Camera) -> None:
        super().__init__(settings)
        limits = [
            cv2.CAP_PROP_OPEN_TIMEOUT_MSEC,
            OPEN_S * 1000,
            cv2.CAP_PROP_READ_TIMEOUT_MSEC,
            round(READ_S * 1000),
        ]
        if hasattr(cv2, "CAP_PROP_N_THREADS"):  # each further thread holds a frame back
            limits += [cv2.CAP_PROP_N_THREADS, 1]
        self._reader = VideoReader(settings.device or "", limits)
        if not self._reader.capture.isOpened():
            raise CameraError(
                f"cannot be reached at {settings.shown_device}. Check the address and the password."
            )
        self.adjust(settings)

    def read(self) -> Capture:
        start = time.monotonic()
        frame, now = self._reader.read(), time.monotonic()
        if frame is None or now - start >= READ_S:  # after a time-out, the decoder gives up its stale frames
            raise CameraError("has stopped streaming. Check the camera and the network.")
        return Capture(frame, now, flaw="sends only damaged frames. Check the network.")

    def adjust(self, settings: Camera) -> None:
        for key, value in settings.controls.items():
            self._compare(key, value, "only its own settings page")

    def close(self) -> None:
        self._reader.capture.release()

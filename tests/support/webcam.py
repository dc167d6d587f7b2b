"""A V4L2 node that misbehaves on request. `tests/system/test_kernel.py` has the kernel's own."""

import errno
import os
import time
from collections import defaultdict

import cv2
import numpy as np
import pytest

from support.tables import knocked, small_table

v4l2 = pytest.importorskip("videodev2", reason="needs Linux's V4L2")
node = pytest.importorskip("tracker.capture.cameras.node")
AUTO, EXPOSURE, MANUAL = v4l2.V4L2_CID_EXPOSURE_AUTO, v4l2.V4L2_CID_EXPOSURE_ABSOLUTE, 1
TABLES = defaultdict(small_table)  # by camera: a new one at each opening would look like a leak
CROWD = np.zeros((240, 320), np.uint8)
CROWD[::14, ::14] = 110


class Webcam:
    """It has no gain control, and forgets the others when it is opened and again when it starts."""

    asked = staticmethod({}.get)
    driver, card, is_metadata = "uvcvideo", "Webcam", False

    def __init__(self, path):
        path.stat()
        self._name, self._halved = path.name, self.asked("impostor") == path.name
        self._controls, self._due, self._buffer = {AUTO: 3, EXPOSURE: 300}, 0, None

    def formats(self):
        return ["MJPG"]

    def set_mode(self, fourcc, size, fps):
        self._fps = fps
        return node.Mode(fourcc, tuple(side >> self._halved for side in size), 0, fps)

    def limits(self, control):
        return (1, 300) if control == EXPOSURE else None

    def get(self, control):
        if control not in self._controls:
            raise OSError(errno.EINVAL, "no such control")
        return self._controls[control]

    def set(self, control, value):
        self.get(control)
        self._controls[control] = value

    def start(self):
        while self.asked(self._name) == "slow to open":
            time.sleep(0.02)
        self._controls[AUTO] = 3

    def take(self, timeout_s):
        self._due = max(
            self._due + 1 / (7.5 if self.asked(self._name) == "slow" else self._fps), time.monotonic()
        )
        time.sleep(max(self._due - time.monotonic(), 0))
        while (fault := self.asked(self._name)) == "stall":
            time.sleep(0.02)
        if fault == "abort":
            os.abort()
        if fault == "bug":
            raise ZeroDivisionError("a bug")
        if fault in ("silent", "unplug"):
            raise OSError(errno.ENODEV, "no frame")
        if fault != "repeat" or not self._buffer:
            sequence = self._buffer.sequence + 1 if self._buffer else 0
            data = self._buffer.data if fault == "frozen" and self._buffer else self._expose(fault)
            self._buffer = node.Buffer(data, time.monotonic(), sequence, fault == "flagged")
        return self._buffer

    def close(self):
        self._buffer = None

    def _expose(self, fault):
        table = TABLES[self._name]
        table.strokes.clear()
        for at in self.asked("fingers") or ():
            table.press(at, t=0)
        gain = self._controls[EXPOSURE] / 40 if self._controls[AUTO] == MANUAL else 9  # which washes all out
        table.gain = lambda t: {"capped": 0, "dazzled": 9}.get(fault, gain)
        frame = table.frames(0)[(self._name == "right") ^ bool(self.asked("swapped"))]
        frame = knocked(frame, 5 - 3j, 1) if fault == "knocked" else frame
        if fault == "crowded":
            frame = cv2.add(frame, cv2.dilate(CROWD, None, iterations=2))
        jpeg = cv2.imencode(".jpg", cv2.pyrDown(frame) if self._halved else frame)[1].tobytes()
        if fault == "padded":
            return jpeg[:-2] + bytes(each & 127 for each in jpeg[700:730]) + jpeg[-2:]
        if fault in ("resized", "enormous"):  # a header that says another size
            at = jpeg.index(b"\xff\xc0") + 5
            return (
                jpeg[:at]
                + bytes((0, 100, 0, 100) if fault == "resized" else (200, 0, 200, 0))
                + jpeg[at + 4 :]
            )
        return jpeg[:2000] if fault == "corrupt" else jpeg

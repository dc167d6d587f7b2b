"""twintouch on hardware that misbehaves on request: `python -m support.faulty FOLDER run ...`.

`Kiosk` writes the requests into FOLDER. Only OpenCV's capture and the wait for OpenCL are replaced.
"""

import json
import os
import sys
import time
from collections import defaultdict
from pathlib import Path

import cv2

from support.tables import small_table
from tracker.cli import main
from tracker.runtime.daemon import crashes

FOLDER = Path(sys.argv.pop(1))
TABLES = defaultdict(small_table)  # by camera: a new one at each opening would look like a leak


def asked(what):
    return json.loads((FOLDER / "requests.json").read_text()).get(what)


class Webcam:
    """A V4L2 camera as OpenCV shows it. It has no gain control, and forgets the others when reopened."""

    def __init__(self, path, api):
        self._name = Path(path).name
        self._halved = asked("impostor") == self._name
        self._controls, self._due, self._stamp_ms, self._frame = {}, 0, 0, None

    def isOpened(self):
        return True

    def set(self, control, value):
        if control in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT):
            value >>= self._halved
        if control != cv2.CAP_PROP_GAIN:
            self._controls[control] = value
        return True

    def get(self, control):
        return self._stamp_ms if control == cv2.CAP_PROP_POS_MSEC else self._controls.get(control, -1)

    def grab(self):
        self._due = max(self._due + 1 / self._controls[cv2.CAP_PROP_FPS], time.monotonic())
        time.sleep(max(self._due - time.monotonic(), 0))
        while (fault := asked(self._name)) == "stall":
            time.sleep(0.02)
        if fault == "abort":
            os.abort()
        if fault == "bug":
            raise ZeroDivisionError("a bug")
        if fault != "repeat" or self._frame is None:
            self._frame, self._stamp_ms = self._expose(fault), time.monotonic() * 1000
        return fault not in ("silent", "unplug")

    def retrieve(self):
        return True, self._frame

    def release(self):
        self._frame = None

    def _expose(self, fault):
        table = TABLES[self._name]
        table.strokes.clear()
        for at in asked("fingers"):
            table.press(at, t=0)
        manual = self._controls.get(cv2.CAP_PROP_AUTO_EXPOSURE) == 1 and self._controls[cv2.CAP_PROP_EXPOSURE]
        table.gain = lambda t: 1 if manual else 9  # left to itself, it washes the fingers out
        frame = table.frames(0)[(self._name == "right") ^ bool(asked("swapped"))]
        jpeg = cv2.imencode(".jpg", cv2.pyrDown(frame) if self._halved else frame)[1].reshape(1, -1)
        if fault == "padded":
            return cv2.hconcat([jpeg[:, :-2], jpeg[:, 700:730] & 127, jpeg[:, -2:]])
        if fault in ("resized", "enormous"):  # a header that says another size
            at = jpeg.tobytes().index(b"\xff\xc0") + 5
            jpeg[0, at : at + 4] = (0, 100, 0, 100) if fault == "resized" else (200, 0, 200, 0)
        return jpeg[:, :2000] if fault == "corrupt" else jpeg


def break_opencl():
    import pyopencl as cl

    from tracker.detect.binarize.opencl import OpenCLBinarizer

    wait = OpenCLBinarizer._wait

    def faulty_wait(binarizer):
        match asked("opencl"):
            case "error":
                cl.Buffer(binarizer._backend.context, cl.mem_flags.READ_WRITE, 0)
            case "abort":
                os.abort()
            case "hang":
                time.sleep(60)
        wait(binarizer)

    OpenCLBinarizer._wait, crashes.HANG_S = faulty_wait, 4


cv2.VideoCapture = Webcam
if asked("opencl"):
    break_opencl()
main()

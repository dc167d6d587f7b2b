"""Runs in the guest: tries the V4L2 grabber on vivid's cameras, and prints what it saw."""

import contextlib
import json
import logging
import time
from pathlib import Path

import numpy as np
import videodev2 as v4l2

from tracker.capture.cameras.node import Node
from tracker.capture.cameras.v4l2 import V4L2Camera
from tracker.capture.parts import camera_picture
from tracker.config import Camera

TEXT, INJECT_ERROR = 0x00F0F001, 0x00F0F042  # vivid's own controls
PLAIN, PLANAR, OUTPUT = (Path(f"/dev/video{n}") for n in (0, 2, 3))


def opened(device=PLAIN, **settings):
    return contextlib.closing(V4L2Camera(Camera(device=str(device), size=(320, 180), fps=15, **settings)))


def bars(camera):
    """Return how the colour bars look, and whether they stand upright."""
    picture = camera_picture(camera.read().frame, camera.settings)
    return [
        camera.format,
        camera._mode.stride,
        picture[0, 20::40].tolist(),
        bool((picture == picture[0]).all()),
    ]


def padding(call):
    """Have the driver pad its rows, as some do by themselves."""

    def padded(node, request, argument):
        if request == v4l2.VIDIOC_S_FMT:
            argument.fmt.pix.bytesperline = 384
        return call(node, request, argument)

    return padded


seen, outside, heard = {}, Node(PLAIN), []
logging.getLogger("tracker.capture.cameras.v4l2").addFilter(lambda record: heard.append(record.getMessage()))
for node in (outside, Node(PLANAR)):
    node.set(TEXT, 2)  # none
seen["cameras"] = [Node(path).is_camera for path in (PLAIN, PLANAR, OUTPUT)]
for name, device, format_ in (
    ("grey", PLAIN, "GREY"),
    ("y16", PLAIN, "Y16"),
    ("y10", PLAIN, "Y10"),
    ("planar", PLANAR, "GREY"),
):
    with opened(device, format=format_) as camera:
        seen[name] = bars(camera)
call, Node._call = Node._call, padding(Node._call)
with opened(format="GREY") as camera:
    seen["padded"] = bars(camera)
Node._call = call
with opened(format="GREY", gain=77) as camera:
    camera.read()
    outside.set(INJECT_ERROR, 1)
    seen["flagged"] = sum(camera.read().frame is None for _ in range(10))
    time.sleep(1)
    seen["lost"] = int(np.sum([camera.read().lost or 0 for _ in range(8)]))
    outside.set(v4l2.V4L2_CID_AUTOGAIN, 1)
    for _ in range(25):
        camera.read()
    seen["controls"] = [outside.get(v4l2.V4L2_CID_AUTOGAIN), outside.get(v4l2.V4L2_CID_GAIN), heard]
outside.set(TEXT, 0)  # with no clock in it, the picture would look frozen to the next test
print(json.dumps(seen))

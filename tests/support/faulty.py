"""twintouch on hardware that misbehaves on request: `python -m support.faulty FOLDER run ...`.

`Kiosk` writes the requests into FOLDER. Only the V4L2 node and the answers of OpenCL are replaced,
and the loop can be held up.
"""

import json
import math
import os
import sys
import time
from pathlib import Path

from support.webcam import Webcam
from tracker.capture.cameras import v4l2
from tracker.cli import main
from tracker.daemon import crashes, service

FOLDER = Path(sys.argv.pop(1))


def asked(what):
    return json.loads((FOLDER / "requests.json").read_text()).get(what)


def break_opencl():
    import pyopencl as cl

    from tracker.backends import choice
    from tracker.detect.binarize.transfers import CopiedMemory, SharedMemory

    def faulty(packet):
        def faulty_packet(memory):
            match asked("opencl"):
                case "error":
                    cl.Buffer(memory._queue.context, cl.mem_flags.READ_WRITE, 0)
                case "abort":
                    os.abort()
                case "hang":
                    time.sleep(60)
            return packet(memory)

        return faulty_packet

    for kind in CopiedMemory, SharedMemory:
        kind.packet = faulty(kind.packet)
    choice.CLEARLY, crashes.HANG_S = math.inf, 4  # auto takes OpenCL, however slow


def unless_stuck(*arguments, after_update=service.Daemon._after_update):
    while asked("loop") == "stuck":
        time.sleep(0.02)
    time.sleep(0.35 * (asked("loop") == "starved"))
    after_update(*arguments)


service.Daemon._after_update = unless_stuck
v4l2.Node, Webcam.asked = Webcam, staticmethod(asked)
if asked("opencl"):
    break_opencl()
main()

"""What the tracker is compared with on an OpenCL device."""

from collections.abc import Sequence

import cv2
import numpy as np
import pyopencl as cl

from tracker.detect.binarize.opencl import OpenCLBackend, build
from tracker.tools.bench.timing import each_ms, median
from tracker.types import Array

ROUNDS = 20


def per_frame_buffers_ms(backend: OpenCLBackend, empty: Sequence[Array], pair: Sequence[Array]) -> float:
    """Buffers made each frame, BGR up, a float mask down, blocking calls, then contours."""
    context, queue = backend.context, cl.CommandQueue(backend.context)
    kernel = cl.Kernel(build(context, ["baseline"]), "subtract_and_threshold")
    coloured = [
        [cv2.cvtColor(each, cv2.COLOR_GRAY2BGR) for each in both] for both in zip(pair, empty, strict=True)
    ]

    def binarize(_: int) -> None:
        for pictures in coloured:
            flags = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
            inputs = [cl.Buffer(context, flags, hostbuf=picture) for picture in pictures]
            mask = np.empty(pictures[0].shape[:2], np.float32)
            output = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, mask.nbytes)
            kernel(queue, (mask.size,), None, *inputs, output).wait()
            cl.enqueue_copy(queue, mask, output)
            cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)

    return median(each_ms(binarize, range(ROUNDS)))


def floor_ms(backend: OpenCLBackend, pairs: Sequence[Sequence[Array]]) -> float:
    """Only moving the frames to the device, once."""
    queue = cl.CommandQueue(backend.context)
    buffers = [cl.Buffer(backend.context, cl.mem_flags.READ_ONLY, frame.nbytes) for frame in pairs[0]]

    def upload(pair: Sequence[Array]) -> None:
        cl.wait_for_events(
            [cl.enqueue_copy(queue, *both, is_blocking=False) for both in zip(buffers, pair, strict=True)]
        )

    return median(each_ms(upload, [*pairs[:ROUNDS]] * 3))

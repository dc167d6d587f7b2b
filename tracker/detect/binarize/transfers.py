"""The host's side of the copies to and from an OpenCL device."""

from typing import Any

import numpy as np
import pyopencl as cl

from tracker.detect.binarize.layout import Layout
from tracker.types import Array

STAGED_BYTES = 1 << 19  # a driver's own thread copies a smaller frame just as fast


def pinned(queue: Any, shape: tuple[int, ...], kind: type) -> Array:
    """Return host memory that a graphics card reaches by itself, with no copy by its driver."""
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.ALLOC_HOST_PTR
    buffer = cl.Buffer(queue.context, flags, np.empty(shape, kind).nbytes)
    array: Array = cl.enqueue_map_buffer(
        queue, buffer, cl.map_flags.READ | cl.map_flags.WRITE, 0, shape, kind
    )[0]
    return array


class FrameBytes:
    """Gives the bytes of a frame from its window's first pixel to its last."""

    def __init__(self, queue: Any, layout: Layout, discrete: bool) -> None:
        (width, height), (rows, columns) = layout.frame_size, layout.frame_window
        self._window = rows, columns
        self._span = slice(rows.start * width + columns.start, (rows.stop - 1) * width + columns.stop)
        staged = discrete and width * height > STAGED_BYTES
        self._stage = pinned(queue, (height, width), np.uint8) if staged else None

    def of(self, frame: Array) -> Array:
        if self._stage is not None:
            np.copyto(self._stage[self._window], frame[self._window])
            frame = self._stage
        return frame.ravel()[self._span]

"""The host's side of the copies to and from an OpenCL device."""

from typing import Any

import cv2
import numpy as np
import pyopencl as cl

from tracker.detect.binarize.layout import Layout
from tracker.types import Array


def pinned(queue: Any, shape: tuple[int, ...], kind: type) -> Array:
    """Return host memory that a graphics card reaches by itself, with no copy by its driver."""
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.ALLOC_HOST_PTR
    buffer = cl.Buffer(queue.context, flags, np.empty(shape, kind).nbytes)
    array: Array = cl.enqueue_map_buffer(
        queue, buffer, cl.map_flags.READ | cl.map_flags.WRITE, 0, shape, kind
    )[0]
    return array


def packet_of(queue: Any, words: int, discrete: bool) -> tuple[Array, Any]:
    """Return an array for the host, and what a kernel writes it to. They are one, if the device can share."""
    context, device, fine = queue.context, queue.device, cl.device_svm_capabilities.FINE_GRAIN_BUFFER
    if not discrete and device.version >= "OpenCL 2" and device.svm_capabilities & fine:
        return (host := cl.fsvm_empty(context, words, np.int32)), cl.SVM(host)
    return pinned(queue, (words,), np.int32), cl.Buffer(context, cl.mem_flags.READ_WRITE, 4 * words)


class Upload:
    """Copies the window of each frame, and no more, into a device's buffer.

    A large one is halved on its way to a graphics card: many cores do that sooner than one copies it.
    """

    def __init__(self, queue: Any, layout: Layout, discrete: bool) -> None:
        self._queue, self._window = queue, layout.frame_window
        self._halves = discrete and layout.shrink > 2
        self.shrink = layout.shrink >> self._halves  # what is left for the device
        (rows, columns), height = self._window, layout.height * self.shrink
        self.pitch = layout.width * self.shrink
        self.size = self.pitch * height
        self._stage = pinned(queue, (height, self.pitch), np.uint8) if discrete else None
        self._rectangle = {
            "buffer_origin": (0, 0),
            "host_origin": (columns.start, rows.start),
            "region": (self.pitch, height),
            "buffer_pitches": (self.pitch,),
            "host_pitches": (layout.frame_size[0],),
        }

    def start(self, target: Any, frame: Array) -> Any:
        """Return the copy's event."""
        if self._stage is None:
            whole = np.ascontiguousarray(frame)
            return cl.enqueue_copy(self._queue, target, whole, is_blocking=False, **self._rectangle)
        if self._halves:
            cv2.resize(
                frame[self._window], self._stage.shape[::-1], self._stage, interpolation=cv2.INTER_AREA
            )
        else:
            np.copyto(self._stage, frame[self._window])
        return cl.enqueue_copy(self._queue, target, self._stage, is_blocking=False)

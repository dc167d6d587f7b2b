"""From a frame to its small, padded plane. Dark fingers are made bright."""

import ctypes
import struct
from collections.abc import Callable

import numpy as np

from tracker import compiled
from tracker.detect.binarize.layout import Layout
from tracker.support.system import machine
from tracker.types import Array

SHRINKING = struct.Struct("N9i0N")  # `Shrinking` in `kernels/shrink.cl`
SHARE_PX, MOST_HELPERS = 150_000, 3  # a smaller share is read before its helper wakes

Shrinker = Callable[[Array], None]


def on_the_host(layout: Layout, small: Array) -> Shrinker:
    """Return a function that fills this plane at once, on several cores."""
    order = ShrinkOrder(layout, memory := np.zeros(SHRINKING.size, np.uint8))
    addresses = [each.ctypes.data_as(ctypes.c_void_p) for each in (memory, small)]
    shares = layout.width * layout.height * layout.shrink**2 // SHARE_PX
    helpers = min(shares, MOST_HELPERS, machine.cores() // 2)
    compiled.kernels().hire(helpers)

    def shrink(frame: Array) -> None:
        order.point_at(frame)
        compiled.kernels().run_shrink(*addresses, helpers)

    return shrink


class ShrinkOrder:
    """Tells the kernel where a frame lies, and keeps the frame alive."""

    def __init__(self, layout: Layout, memory: Array) -> None:
        window = layout.left, layout.top, layout.width, layout.height
        self._plan = *window, layout.shrink, layout.margin, layout.stride, layout.dark
        self._memory, self._shape = memory.data, layout.frame_size[::-1]
        self._frame: Array | None = None

    def point_at(self, frame: Array) -> None:
        if frame is self._frame:  # as a decoder's buffer is
            return
        if frame.shape != self._shape:  # or the kernel would read past its end
            raise ValueError(f"The frame's shape is {frame.shape}, not {self._shape}.")
        self._frame = frame = frame if frame.strides[1] == 1 else np.ascontiguousarray(frame)
        address = frame.__array_interface__["data"][0]  # quicker than `ctypes.data`
        SHRINKING.pack_into(self._memory, 0, address, frame.strides[0], *self._plan)

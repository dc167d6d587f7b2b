"""From a frame to its small, padded plane. Dark fingers are made bright."""

import ctypes
import os
import struct
from collections.abc import Callable

import cv2
import numpy as np

from tracker import compiled
from tracker.detect.binarize.layout import Layout
from tracker.types import Array

SHRINKING = struct.Struct("N9i0N")  # `Shrinking` in `kernels/shrink.cl`
SHARE_PX, MOST_HELPERS = 150_000, 3  # a smaller share is read before its helper wakes

Shrinker = Callable[[Array], None]


def on_the_host(layout: Layout, small: Array) -> Shrinker:
    """Return the quickest way to fill this plane at once."""
    if not (library := compiled.kernels()):
        return OpenCVShrinker(layout, small).shrink
    order = ShrinkOrder(layout, memory := np.zeros(SHRINKING.size, np.uint8))
    addresses = [each.ctypes.data_as(ctypes.c_void_p) for each in (memory, small)]
    shares = layout.width * layout.height * layout.shrink**2 // SHARE_PX
    helpers = min(shares, MOST_HELPERS, len(os.sched_getaffinity(0)) // 2)

    def shrink(frame: Array) -> None:
        order.point_at(frame)
        library.run_shrink(*addresses, helpers)

    return shrink


class ShrinkOrder:
    """Tells the kernel where a frame lies, and keeps the frame alive."""

    def __init__(self, layout: Layout, memory: Array) -> None:
        window = layout.left, layout.top, layout.width, layout.height
        self._plan = *window, layout.shrink, layout.margin, layout.stride, layout.dark
        self._memory, self._shape = memory.data, layout.frame_size[::-1]

    def point_at(self, frame: Array) -> None:
        if frame.shape != self._shape:  # or the kernel would read past its end
            raise ValueError(f"The frame's shape is {frame.shape}, not {self._shape}.")
        self._frame = frame = frame if frame.strides[1] == 1 else np.ascontiguousarray(frame)
        SHRINKING.pack_into(self._memory, 0, frame.ctypes.data, frame.strides[0], *self._plan)


class OpenCVShrinker:
    def __init__(self, layout: Layout, small: Array) -> None:
        self._layout, self._small = layout, small
        self._halves = [
            np.empty((layout.height << n, layout.width << n), np.uint8)
            for n in reversed(range(layout.shrink.bit_length() - 1))
        ]

    def shrink(self, frame: Array) -> None:
        layout, margin = self._layout, self._layout.margin
        frame = frame[layout.frame_window]
        for half in self._halves:  # halving is the one factor for which OpenCV has a SIMD path
            frame = cv2.resize(frame, half.shape[::-1], half, interpolation=cv2.INTER_AREA)
        right = layout.stride - layout.width - margin
        cv2.copyMakeBorder(frame, margin, margin, margin, right, cv2.BORDER_REPLICATE, self._small)
        if layout.dark:
            np.invert(self._small, out=self._small)

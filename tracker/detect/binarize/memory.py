"""What the kernels keep for one camera, and where each part lies in their one buffer."""

import ctypes
import math
import struct
from typing import NamedTuple

import numpy as np

from tracker import compiled
from tracker.data.pictures import CANDIDATE, Probes
from tracker.detect.binarize.layout import MAX_PEAKS, NEVER, Layout
from tracker.detect.binarize.shrinker import SHRINKING
from tracker.types import Array

FULL_RATE = 1 << 16  # the background takes the new frame whole
CACHE_LINE = 64  # bytes. numpy aligns to 16, so every other vector would straddle two lines
PACE = struct.Struct("4i")  # three numbers that each stage of learning names, and the number of holds
HEADER = 12  # bytes of the packet before its probes
ROW_BYTES = CANDIDATE.itemsize

# A square that must not be learnt as it looks, in plane coordinates.
# `level` is the difference of its surroundings, which a pixel aims for when it is first held.
# `light` is their brightness, which that aim then follows: a sum of differences would drift.
# `absorb` asks for the opposite: take it into the background at once.
HOLD = np.dtype([(name, np.int32) for name in ("x", "y", "level", "light", "absorb")])
NO_HOLDS = np.empty(0, HOLD)


class Findings(NamedTuple):
    """The candidates of one frame, in reading order, and a sparse sample of all the rest."""

    table: bytes  # of CANDIDATE. Arrays are made only on demand, since most frames need none
    sample: Probes
    response: float  # the mean sizes of the probes' response and difference: a quick test of a calm frame
    difference: float
    flooded: bool  # there were too many peaks, so none is listed

    @property
    def candidates(self) -> Array:
        return np.frombuffer(self.table, CANDIDATE)

    @property
    def probes(self) -> Array:
        return self.sample.grids


def features_type() -> np.dtype[np.void]:
    """Return a row of `show_features` in `kernels/contours.cl`."""
    count = ctypes.c_int.in_dll(compiled.kernels(), "feature_count").value
    return np.dtype([("features", np.float32, count), ("lopsided", np.complex64)])


class MemoryMap:
    """`parts` are slices of bytes, in the order of `Plan` in `kernels/camera.cl`."""

    def __init__(self, layout: Layout, axes_px: Array, ring_samples: int = 0, explains: bool = False) -> None:
        """`axes_px` has, for each pixel of the window, a fingertip's width along the surface's x and y."""
        self.layout, self.ring_samples = layout, ring_samples
        self._axes_px, self._explains = axes_px, explains
        pixels = math.prod(layout.plane_shape)
        sizes = {
            "shrinking": SHRINKING.size,  # where the frame lies
            "small": pixels,  # the shrunken frame
            "smooth": 2 * pixels,  # that, blurred
            "earlier": 2 * pixels,  # the same of the frame before
            "difference": 2 * pixels,
            "background": 2 * pixels,
            "thresholds": 2 * pixels,
            "anchors": 2 * pixels,  # what held pixels should be
            "state": 4 * pixels,  # the background, in 1 / FULL_RATE
            "pace": PACE.size + MAX_PEAKS * HOLD.itemsize,  # what to learn
            "found": 4 * (1 + MAX_PEAKS),  # the peaks
            "packet": Packet.size(layout, MAX_PEAKS),  # all that the host reads of a frame
            "axes": 16 * pixels,
            "ring": 2 * pixels * ring_samples,
            "mask": pixels,
            "features": MAX_PEAKS * features_type().itemsize * explains,
        }
        self.parts: dict[str, slice] = {}
        self.size = 0
        for name, size in sizes.items():
            self.parts[name] = slice(self.size, self.size + size)
            self.size += size + -size % CACHE_LINE

    def plans(self) -> list[bytes]:
        """Return two, for frames in turn. `smooth` and `earlier` change places, so that neither is copied."""
        layout, starts = self.layout, {name: part.start for name, part in self.parts.items()}
        numbers = [layout.width, layout.height, layout.stride, layout.reach, layout.diagonal]
        numbers += [int(layout.corner.real), int(layout.corner.imag), layout.taps[0]]
        numbers += [self.ring_samples, self._explains]
        swapped = starts | {"smooth": starts["earlier"], "earlier": starts["smooth"]}
        return [np.array([*numbers, *each.values()], np.int32).tobytes() for each in (starts, swapped)]

    def prepared(self, memory: Array) -> Array:
        """Return this memory, as it must be before the first frame."""
        memory[:] = 0
        for name in ("thresholds", "anchors"):
            memory[self.parts[name]].view(np.int16)[:] = NEVER
        memory[self.parts["axes"]].view(np.complex64)[:] = self.layout.padded(self._axes_px, 0).ravel()
        return memory


class Packet:
    """Reads what the stage `gather` writes."""

    def __init__(self, layout: Layout, memory: Array) -> None:
        self._grid = math.prod(layout.probe_shape)
        self._header, self._table = memory[:HEADER].data.cast("i"), memory[self.size(layout, 0) :].data
        self._probes, self._shape = memory[HEADER : HEADER + 6 * self._grid].data, (3, *layout.probe_shape)

    @staticmethod
    def size(layout: Layout, candidates: int) -> int:
        """Return its bytes, up to the end of so many candidates."""
        return HEADER + (3 * math.prod(layout.probe_shape) + 1) // 2 * 4 + candidates * ROW_BYTES

    @property
    def listed(self) -> int:
        return peaks if (peaks := self._header[0]) <= MAX_PEAKS else 0

    def findings(self) -> Findings:
        (peaks, response, difference), sample = self._header, Probes(self._probes.tobytes(), self._shape)
        table = self._table[: peaks * ROW_BYTES].tobytes() if peaks <= MAX_PEAKS else b""
        return Findings(table, sample, response / self._grid, difference / self._grid, peaks > MAX_PEAKS)


def aligned_bytes(size: int) -> Array:
    room = np.empty(size + CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % CACHE_LINE :][:size]

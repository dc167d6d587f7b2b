"""What the kernels keep for one camera, and where each part lies in their one buffer."""

import math
import struct

import numpy as np

from tracker.data.pictures import CANDIDATE
from tracker.detect.binarize.contract import HOLD, Findings
from tracker.detect.binarize.layout import MAX_PEAKS, NEVER, Layout
from tracker.detect.binarize.shrinker import SHRINKING
from tracker.detect.contours.scorer import Scorer
from tracker.types import Array

CACHE_LINE = 64  # bytes. numpy aligns to 16, so every other vector would straddle two lines
PACE = struct.Struct("4i")  # three numbers that each stage of learning names, and the number of holds
HEADER = 12  # bytes of the packet before its probes
LAST_LAYER = 16  # units, with the padding: `THIRD` in `kernels/contours.cl`
NO_CANDIDATES = np.empty(0, CANDIDATE)


class MemoryMap:
    """`parts` are slices of bytes, in the order of `Plan` in `kernels/camera.cl`."""

    def __init__(self, layout: Layout, ring_samples: int) -> None:
        self.layout, self._samples, pixels = layout, ring_samples, math.prod(layout.plane_shape)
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
        numbers += [int(layout.corner.real), int(layout.corner.imag), layout.taps[0], self._samples]
        swapped = starts | {"smooth": starts["earlier"], "earlier": starts["smooth"]}
        return [np.array([*numbers, *each.values()], np.int32).tobytes() for each in (starts, swapped)]

    def prepared(self, memory: Array, axes_px: Array) -> Array:
        """Return this memory, as it must be before the first frame."""
        memory[:] = 0
        for name in ("thresholds", "anchors"):
            memory[self.parts[name]].view(np.int16)[:] = NEVER
        memory[self.parts["axes"]].view(np.complex64)[:] = axes_px.ravel()
        return memory


class Packet:
    """Reads what the stage `gather` writes."""

    def __init__(self, layout: Layout, memory: Array) -> None:
        self._grid = math.prod(layout.probe_shape)
        self._header, self._table = memory[:HEADER].data.cast("i"), memory[self.size(layout, 0) :].data
        self._probes = np.ndarray((3, *layout.probe_shape), np.int16, memory, HEADER)

    @staticmethod
    def size(layout: Layout, candidates: int) -> int:
        """Return its bytes, up to the end of so many candidates."""
        return HEADER + (3 * math.prod(layout.probe_shape) + 1) // 2 * 4 + candidates * CANDIDATE.itemsize

    @property
    def listed(self) -> int:
        return peaks if (peaks := self._header[0]) <= MAX_PEAKS else 0

    def findings(self) -> Findings:
        (peaks, response, difference), size = self._header, self.listed * CANDIDATE.itemsize
        table = np.frombuffer(self._table[:size].tobytes(), CANDIDATE) if size else NO_CANDIDATES
        return Findings(
            table, self._probes, (response / self._grid, difference / self._grid), peaks > MAX_PEAKS
        )


def aligned_bytes(size: int) -> Array:
    room = np.empty(size + CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % CACHE_LINE :][:size]


def weights_of(scorer: Scorer) -> Array:
    """Return the layers one after another."""
    layers = (
        scorer.first,
        scorer.second,
        np.pad(scorer.third, ((0, 0), (0, LAST_LAYER - scorer.third.shape[1]))),
    )
    weights = aligned_bytes(4 * sum(each.size for each in layers)).view(np.float32)
    return np.concatenate([each.ravel() for each in layers], out=weights)

"""The back end for boards with no OpenCL: the kernels, compiled for the processor itself."""

import ctypes
import functools
from collections.abc import Callable

from tracker import compiled
from tracker.detect.binarize.contract import Binarizer, Findings
from tracker.detect.binarize.kernels import KernelBinarizer
from tracker.detect.binarize.layout import Layout
from tracker.detect.binarize.memory import MemoryMap, Packet, aligned_bytes, weights_of
from tracker.detect.binarize.opencv import OpenCVBackend
from tracker.detect.binarize.shrinker import ShrinkOrder
from tracker.types import Array


def without_opencl(fault: str | None = None) -> OpenCVBackend:
    """Return what `backend = "opencv"` means here."""
    library = compiled.kernels()
    return NativeBackend(library, fault) if library else OpenCVBackend(fault)


class NativeBackend(OpenCVBackend):
    """It takes the cameras in turn. One is done in about the time that it takes to wake a thread."""

    def __init__(self, library: ctypes.CDLL, fault: str | None = None) -> None:
        super().__init__(fault)
        self._library, self._weights = library, weights_of(self.scorer)

    def _binarizer(self, layout: Layout, ring_samples: int, axes_px: Array) -> Binarizer:
        return NativeBinarizer(self._library, MemoryMap(layout, ring_samples), axes_px, self._weights)


class NativeBinarizer(KernelBinarizer):
    """Its memory is an array."""

    def __init__(self, library: ctypes.CDLL, memory_map: MemoryMap, axes_px: Array, weights: Array) -> None:
        memory = memory_map.prepared(aligned_bytes(memory_map.size), axes_px)
        self._library, self._parts = library, {name: memory[part] for name, part in memory_map.parts.items()}
        self._buffers = [each.ctypes.data_as(ctypes.c_void_p) for each in (memory, weights)]
        self._order = ShrinkOrder(memory_map.layout, self._parts["shrinking"])
        self._packet = Packet(memory_map.layout, self._parts["packet"])
        super().__init__(memory_map, ("all_stages",))

    def submit(self, frame: Array) -> None:
        self._order.point_at(frame)
        self._turn_to_a_new_frame()
        self._run("all_stages")

    def collect(self) -> Findings:
        return self._packet.findings()

    def _launcher(self, stage: str, plan: bytes) -> Callable[[], object]:
        return functools.partial(self._library[f"run_{stage}"], plan, *self._buffers)

    def _write(self, part: str, contents: bytes) -> None:
        self._parts[part].data[: len(contents)] = contents

    def _read(self, part: str) -> Array:
        return self._parts[part].copy()

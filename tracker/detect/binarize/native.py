"""The back end for boards with no OpenCL: the kernels, compiled for the processor itself."""

import ctypes
import functools
import time
from collections.abc import Callable

from tracker import compiled
from tracker.detect.binarize.contract import Binarizer, Findings
from tracker.detect.binarize.kernels import KernelBinarizer
from tracker.detect.binarize.layout import Layout
from tracker.detect.binarize.memory import MemoryMap, Packet, aligned_bytes, weights_of
from tracker.detect.binarize.opencv import OpenCVBackend
from tracker.detect.binarize.shrinker import ShrinkOrder
from tracker.support.crew import Crew
from tracker.types import Array

WORTH_A_THREAD_S = 2e-4  # of one camera's stages. Waking a thread, and being woken by it, takes half of that


def without_opencl(fault: str | None = None) -> OpenCVBackend:
    """Return what `backend = "opencv"` means here."""
    library = compiled.kernels()
    return NativeBackend(library, fault) if library else OpenCVBackend(fault)


class NativeBackend(OpenCVBackend):
    """It takes the cameras in turn while that is quick, and else side by side."""

    def __init__(self, library: ctypes.CDLL, fault: str | None = None) -> None:
        super().__init__(fault)
        self.library, self.weights, self.crew = library, weights_of(self.scorer), Crew("binarize")

    def _binarizer(self, layout: Layout, ring_samples: int, axes_px: Array) -> Binarizer:
        return NativeBinarizer(self, MemoryMap(layout, ring_samples), axes_px)


class NativeBinarizer(KernelBinarizer):
    """Its memory is an array."""

    def __init__(self, backend: NativeBackend, memory_map: MemoryMap, axes_px: Array) -> None:
        memory = memory_map.prepared(aligned_bytes(memory_map.size), axes_px)
        self._library, self._crew, self._took_s = backend.library, backend.crew, 0.0
        self._parts = {name: memory[part] for name, part in memory_map.parts.items()}
        self._buffers = [each.ctypes.data_as(ctypes.c_void_p) for each in (memory, backend.weights)]
        self._order = ShrinkOrder(memory_map.layout, self._parts["shrinking"])
        self._packet = Packet(memory_map.layout, self._parts["packet"])
        super().__init__(memory_map, ("all_stages",))

    def submit(self, frame: Array) -> None:
        self._order.point_at(frame)
        self._turn_to_a_new_frame()
        quick = self._took_s <= WORTH_A_THREAD_S or not self._packet.listed  # an empty table wakes no thread
        self._crew.add(self._all_stages, at_once=quick)

    def collect(self) -> Findings:
        self._crew.finish()
        return self._packet.findings()

    def _all_stages(self) -> None:
        start = time.perf_counter()
        self._run("all_stages")
        self._took_s += (time.perf_counter() - start - self._took_s) / 8

    def _launcher(self, stage: str, plan: bytes) -> Callable[[], object]:
        return functools.partial(getattr(self._library, f"run_{stage}"), plan, *self._buffers)

    def _write(self, part: str, contents: bytes) -> None:
        self._parts[part].data[: len(contents)] = contents

    def _read(self, part: str) -> Array:
        return self._parts[part].copy()

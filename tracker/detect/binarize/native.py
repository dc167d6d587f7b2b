"""The back end for boards with no OpenCL: the kernels, compiled for the processor itself."""

import ctypes
import functools
import os
import time
from collections.abc import Callable

from tracker import compiled
from tracker.detect.binarize.binarizer import Backend, Binarizer
from tracker.detect.binarize.memory import Findings, MemoryMap, Packet, aligned_bytes
from tracker.detect.binarize.shrinker import ShrinkOrder
from tracker.detect.scorer import Scorer
from tracker.support.crew import Crew
from tracker.types import Array

WORTH_A_THREAD_S = 2e-4  # of one camera's stages. Waking a thread, and being woken by it, takes half of that


class NativeBackend(Backend):
    """`backend = "opencv"`. It takes the cameras in turn while that is quick, and else side by side."""

    name = "CPU"

    def __init__(self, fault: str | None = None) -> None:
        self.fault, self._crew = fault, Crew("binarize")

    def binarizer(self, memory_map: MemoryMap, scorer: Scorer) -> Binarizer:
        self._check_room(memory_map, os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 4)
        return NativeBinarizer(memory_map, scorer, self._crew)


class NativeBinarizer(Binarizer):
    """Its memory is an array."""

    def __init__(self, memory_map: MemoryMap, scorer: Scorer, crew: Crew) -> None:
        memory, self._crew, self._took_s = memory_map.prepared(aligned_bytes(memory_map.size)), crew, 0.0
        self._parts = {name: memory[part] for name, part in memory_map.parts.items()}
        self._buffers = [each.ctypes.data_as(ctypes.c_void_p) for each in (memory, scorer.packed)]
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
        return functools.partial(getattr(compiled.kernels(), f"run_{stage}"), plan, *self._buffers)

    def _write(self, part: str, contents: bytes) -> None:
        self._parts[part].data[: len(contents)] = contents

    def _read(self, part: str) -> Array:
        return self._parts[part].copy()

"""The back end for boards with no OpenCL: the kernels, compiled for the processor itself."""

import ctypes
import functools
import weakref
from collections.abc import Callable

from tracker import compiled
from tracker.detect.binarize.binarizer import Backend, Binarizer
from tracker.detect.binarize.memory import Findings, MemoryMap, Packet, aligned_bytes
from tracker.detect.binarize.shrinker import ShrinkOrder
from tracker.detect.scorer import Scorer
from tracker.support.system import machine
from tracker.types import Array

JOB_BYTES = 64  # room for `Job` in `kernels/helpers.c`
WORTH_A_THREAD_PX = 150_000  # of a frame. A smaller one is done before a helper wakes


class NativeBackend(Backend):
    """`backend = "opencv"`. It takes the cameras side by side, where there are cores for that."""

    name = "CPU"

    def __init__(self, fault: str | None = None) -> None:
        self.fault, self._binarizers = fault, weakref.WeakSet[Binarizer]()

    def binarizer(self, memory_map: MemoryMap, scorer: Scorer) -> Binarizer:
        self._check_room(memory_map, machine.memory_bytes() // 4)
        self._binarizers.add(new := NativeBinarizer(memory_map, scorer))
        compiled.kernels().hire(min(len(self._binarizers), machine.cores()) - 1)
        return new


class NativeBinarizer(Binarizer):
    """Its memory is an array."""

    def __init__(self, memory_map: MemoryMap, scorer: Scorer) -> None:
        memory, layout = memory_map.prepared(aligned_bytes(memory_map.size)), memory_map.layout
        self._parts = {name: memory[part] for name, part in memory_map.parts.items()}
        self._buffers = [each.ctypes.data_as(ctypes.c_void_p) for each in (memory, scorer.packed)]
        self._order = ShrinkOrder(layout, self._parts["shrinking"])
        self._packet, self._job = (
            Packet(layout, self._parts["packet"]),
            ctypes.create_string_buffer(JOB_BYTES),
        )
        self._is_large, self._had_peaks = (
            layout.width * layout.height * layout.shrink**2 > WORTH_A_THREAD_PX,
            False,
        )
        self._finish = functools.partial(compiled.kernels().finish, self._job)
        super().__init__(memory_map, ("all_stages",))

    def __del__(self) -> None:
        """After an error, a helper may still be at work in its memory."""
        self._finish()

    def submit(self, frame: Array, is_last: bool = True) -> None:
        self._order.point_at(frame)
        self._turn_to_a_new_frame()
        self._stages["all_stages"](
            self._is_large and self._had_peaks and not is_last
        )  # an empty table wakes nobody

    def collect(self) -> Findings:
        self._finish()
        findings = self._packet.findings()
        self._had_peaks = bool(findings.table)
        return findings

    def _launcher(self, stage: str, plan: bytes) -> Callable[..., object]:
        if stage == "all_stages":
            return functools.partial(compiled.kernels().begin_all_stages, self._job, plan, *self._buffers)
        return functools.partial(getattr(compiled.kernels(), f"run_{stage}"), plan, *self._buffers)

    def _run(self, stage: str) -> None:
        self._finish()
        super()._run(stage)

    def _write(self, part: str, contents: bytes) -> None:
        self._parts[part].data[: len(contents)] = contents

    def _read(self, part: str) -> Array:
        return self._parts[part].copy()

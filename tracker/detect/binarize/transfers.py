"""The two ways between the host and a camera's memory on an OpenCL device."""

import contextlib
from collections.abc import Callable
from typing import Any

import numpy as np
import pyopencl as cl

from tracker.detect.binarize.layout import MAX_PEAKS
from tracker.detect.binarize.memory import CACHE_LINE, MemoryMap, Packet
from tracker.detect.binarize.shrinker import ShrinkOrder, on_the_host
from tracker.types import Array

SPARE_ROWS = 32  # read this many more than the last frame had, so that one read is nearly always enough

Record = Callable[[str, Any, int], None]  # takes a command's purpose, its event and its bytes


def can_share(device: Any) -> bool:
    """Whether it is the host's own processor, and works in the host's memory with no copy and no mapping."""
    has_svm = device.type == cl.device_type.CPU and device.version >= "OpenCL 2"
    return bool(has_svm and device.svm_capabilities & cl.device_svm_capabilities.FINE_GRAIN_BUFFER)


class SharedMemory:
    """Nothing is copied. The device's threads are in this process, so they read each frame where it lies."""

    def __init__(self, queue: Any, memory_map: MemoryMap) -> None:
        self._queue = queue
        memory = cl.fsvm_empty(queue.context, memory_map.size, np.uint8, alignment=CACHE_LINE)
        self.buffer = cl.SVM(memory_map.prepared(memory))
        self._parts: dict[str, Array] = {name: memory[part] for name, part in memory_map.parts.items()}
        self.send_frame = ShrinkOrder(memory_map.layout, self._parts["shrinking"]).point_at
        self._packet = Packet(memory_map.layout, self._parts["packet"])

    def __del__(self) -> None:
        """The driver does not know that a stage still uses this memory, or a frame."""
        with contextlib.suppress(cl.Error):
            self._queue.finish()

    def ask_for_packet(self, launch: Any) -> Any:
        """Return the event after which it is there."""
        return launch

    def packet(self) -> Packet:
        return self._packet

    def write(self, part: str, contents: bytes) -> None:
        self._queue.finish()
        self._parts[part].data[: len(contents)] = contents

    def read(self, part: str) -> Array:
        self._queue.finish()
        return self._parts[part].copy()


class CopiedMemory:
    """The host shrinks each frame, straight into the memory that the device fetches it from."""

    def __init__(self, queue: Any, memory_map: MemoryMap, record: Record) -> None:
        self._queue, self._record = queue, record
        self._layout, self._parts = memory_map.layout, memory_map.parts
        contents = memory_map.prepared(np.empty(memory_map.size, np.uint8))
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
        self.buffer = cl.Buffer(queue.context, flags, hostbuf=contents)
        self._small = self._pinned(contents[self._parts["small"]].size)
        self._answer = self._pinned(contents[self._parts["packet"]].size)
        self._shrink = on_the_host(self._layout, self._small.reshape(self._layout.plane_shape))
        self._packet, self._expected = Packet(self._layout, self._answer), SPARE_ROWS
        # Keep the events of copies: pyopencl waits for a dropped one while it holds the GIL.
        self._copies: list[Any] = []

    def send_frame(self, frame: Array) -> None:
        self._shrink(frame)
        self._upload("upload", "small", self._small)

    def ask_for_packet(self, launch: Any) -> Any:
        answer, start = self._answer[: Packet.size(self._layout, self._expected)], self._parts["packet"].start
        event = cl.enqueue_copy(self._queue, answer, self.buffer, src_offset=start, is_blocking=False)
        self._copies.append(event)
        self._record("download", event, len(answer))
        return event

    def packet(self) -> Packet:
        listed, expected = self._packet.listed, self._expected
        self._expected = min(listed + SPARE_ROWS, MAX_PEAKS)
        if listed > expected:
            self.ask_for_packet(None).wait()
        self._copies.clear()
        return self._packet

    def write(self, part: str, contents: bytes) -> None:
        self._upload("learn", part, contents)

    def read(self, part: str) -> Array:
        contents = np.empty(self._parts[part].stop - self._parts[part].start, np.uint8)
        cl.enqueue_copy(self._queue, contents, self.buffer, src_offset=self._parts[part].start)
        return contents

    def _upload(self, purpose: str, part: str, contents: Array | bytes) -> None:
        start = self._parts[part].start
        event = cl.enqueue_copy(self._queue, self.buffer, contents, dst_offset=start, is_blocking=False)
        self._copies.append(event)
        self._record(purpose, event, len(contents))

    def _pinned(self, size: int) -> Array:
        """Return host memory that a graphics card reaches by itself, with no copy by its driver."""
        buffer = cl.Buffer(self._queue.context, cl.mem_flags.READ_WRITE | cl.mem_flags.ALLOC_HOST_PTR, size)
        access = cl.map_flags.READ | cl.map_flags.WRITE
        array: Array = cl.enqueue_map_buffer(self._queue, buffer, access, 0, (size,), np.uint8)[0]
        return array

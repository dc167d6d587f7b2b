"""The OpenCL back end. Every buffer and kernel is made once, with its arguments already set."""

import functools
import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
import pyopencl as cl

from tracker.data.pictures import CANDIDATE
from tracker.detect.binarize.background import check_ring_fits
from tracker.detect.binarize.contract import FULL_RATE, HOLD, NO_HOLDS, Findings, Planes
from tracker.detect.binarize.layout import LANES, MAX_PEAKS, NEVER, Layout
from tracker.detect.binarize.program import build, weights_of
from tracker.detect.binarize.transfers import Upload, packet_of
from tracker.detect.contours.scorer import trained_scorer
from tracker.errors import DeviceError
from tracker.types import Array

P = ParamSpec("P")
R = TypeVar("R")
S = TypeVar("S", "OpenCLBackend", "OpenCLBinarizer")

HEADER = 3  # words of the packet before its probes
SPARE_ROWS = 32  # read this many more than the last frame had, so that one read is nearly always enough


def _on_device(method: Callable[Concatenate[S, P], R]) -> Callable[Concatenate[S, P], R]:
    @functools.wraps(method)
    def guarded(self: S, /, *args: P.args, **kwargs: P.kwargs) -> R:
        try:
            with self.in_driver:
                return method(self, *args, **kwargs)
        except cl.Error as error:
            raise DeviceError(f"OpenCL failed: {error}") from error

    return guarded


class OpenCLBackend:
    """One OpenCL device, with its context and its compiled kernels."""

    fault: str | None = None
    in_driver: AbstractContextManager[object] = nullcontext()

    @_on_device
    def __init__(self, device: Any, cpu_shape: bool | None = None) -> None:
        self.name = f"OpenCL: {device.name.strip()}"
        self.device, self.context = device, cl.Context([device])
        self.cpu_shape = not device.type & cl.device_type.GPU if cpu_shape is None else cpu_shape
        self.discrete = not device.host_unified_memory
        self.scorer = trained_scorer()
        self.lanes = LANES if self.cpu_shape else 4
        self.profile: list[tuple[str, Any, int]] | None = None  # collects each command's event and bytes

    @_on_device
    def binarizer(self, layout: Layout, ring_samples: int, axes_px: Array) -> "OpenCLBinarizer":
        room = min(self.device.max_mem_alloc_size, self.device.global_mem_size // 4)
        check_ring_fits(layout, ring_samples, room, self.name)
        return OpenCLBinarizer(self, layout, ring_samples, axes_px)

    @functools.cached_property
    def program(self) -> Any:
        return build(self.context, self.lanes, self.scorer)


class OpenCLBinarizer:
    """One camera's queue, buffers and kernels."""

    def __init__(self, backend: OpenCLBackend, layout: Layout, ring_samples: int, axes_px: Array) -> None:
        self._backend, self._layout, self.in_driver = backend, layout, backend.in_driver
        profiling = 0 if backend.profile is None else cl.command_queue_properties.PROFILING_ENABLE
        self._queue = cl.CommandQueue(backend.context, properties=profiling)
        # Keep the events of copies: pyopencl waits for a dropped one while it holds the GIL.
        self._copies: list[Any] = []
        self._expected = SPARE_ROWS

        probes = 3 * math.prod(layout.probe_shape)
        self._table_at = HEADER + (probes + 1) // 2
        words = self._table_at + MAX_PEAKS * CANDIDATE.itemsize // 4
        self._host, self._packet = packet_of(self._queue, words, backend.discrete)
        self._shared = isinstance(self._packet, cl.SVM)
        self._probes = self._host[HEADER:].view(np.int16)[:probes].reshape(3, *layout.probe_shape)
        self._table = self._host[self._table_at :].view(np.uint8)
        self._upload = Upload(self._queue, layout, backend.discrete)

        pixels = math.prod(layout.plane_shape)
        self._frame = self._buffer(self._upload.size + backend.lanes * layout.shrink, np.uint8)
        small = self._buffer(pixels, np.uint8)
        smooth, before, difference, response, background = (self._buffer(pixels, np.int16) for _ in range(5))
        self._thresholds = self._buffer(pixels, np.int16, NEVER)
        self._shown = response, self._thresholds, background
        state, found = self._buffer(pixels, np.int32), self._buffer(1 + MAX_PEAKS, np.int32)
        self._state = state
        self._pace = self._buffer(4 + HOLD.itemsize // 4 * MAX_PEAKS, np.int32)
        anchors = self._buffer(pixels, np.int16, NEVER)

        kernel, pace = self._kernel, self._pace
        source = self._frame, self._upload.pitch, self._upload.shrink, 255 * layout.dark
        taps = layout.taps[:2]
        planes = small, difference, before, background, response, self._thresholds
        corner, weights = (int(layout.corner.real), int(layout.corner.imag)), weights_of(backend.scorer)
        scoring = *planes, found, *corner, self._copy_of(axes_px), self._copy_of(weights), self._packet
        if backend.cpu_shape:
            self._each_frame = [kernel("all_stages", *source, *taps, layout.diagonal, smooth, *scoring)]
        else:
            self._each_frame = [
                kernel("shrink", *source, small, found, self._packet),
                kernel("subtract", small, *taps, background, smooth, before, difference),
                kernel("respond", difference, layout.diagonal, self._thresholds, response, found),
                kernel("gather", *scoring),
            ]
        self._blend = kernel("blend", smooth, difference, self._thresholds, pace, anchors, state, background)
        if ring_samples:
            ring = self._buffer(pixels * ring_samples, np.int16)
            self._fill_ring = kernel("fill_ring", background, ring_samples, ring)
            self._store = kernel("store", difference, background, pace, anchors, ring)
            self._estimate = kernel("estimate", ring, ring_samples, pace, state, background)

    @_on_device
    def submit(self, frame: Array) -> None:
        self._keep("upload", self._upload.start(self._frame, frame), self._upload.size)
        for launch in self._each_frame:
            self._last = launch()
        self._download(self._expected)
        self._queue.flush()

    @_on_device
    def collect(self) -> Findings:
        self._wait()
        (count, response, difference), probes = self._host[:HEADER].tolist(), self._probes.size // 3
        flooded = count > MAX_PEAKS
        if flooded:
            count = 0
        elif count > self._expected:
            self._download(count)
            self._wait()
        self._expected = min(count + SPARE_ROWS, MAX_PEAKS)
        candidates = np.frombuffer(self._table[: count * CANDIDATE.itemsize].tobytes(), CANDIDATE)
        return Findings(candidates, self._probes, (response / probes, difference / probes), flooded)

    @_on_device
    def set_thresholds(self, plane: Array) -> None:
        self._copy("learn", self._thresholds, plane)

    @_on_device
    def blend(self, holds: Array, rate: int, limit: int, heal: int) -> None:
        self._set_pace((rate, limit, heal), holds)
        self._blend()

    @_on_device
    def set_background(self, plane: Array) -> None:
        self._copy("learn", self._shown[2], plane)
        self._copy("learn", self._state, plane.astype(np.int32) * FULL_RATE)

    @_on_device
    def fill_ring(self) -> None:
        self._fill_ring()

    @_on_device
    def store(self, holds: Array, slot: int) -> None:
        self._set_pace((slot, 0, 0), holds)
        self._store()

    @_on_device
    def estimate(self, rows: range, steps: int) -> None:
        self._set_pace((rows.start, rows.stop, steps), NO_HOLDS)
        self._estimate()

    @_on_device
    def planes(self) -> Planes:
        planes = np.empty((3, *self._layout.plane_shape), np.int16)
        for plane, buffer in zip(planes, self._shown, strict=True):
            cl.enqueue_copy(self._queue, plane, buffer)
        response, thresholds, background = planes[:, *self._layout.picture]
        return Planes(response > thresholds, background)

    def _buffer(self, length: int, kind: type, value: int = 0) -> Any:
        return self._copy_of(np.full(length, value, kind))

    def _copy_of(self, array: Array) -> Any:
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
        return cl.Buffer(self._backend.context, flags, hostbuf=array)

    def _kernel(self, name: str, *arguments: Any) -> Callable[[], Any]:
        """Return a function that launches this kernel over the planes, in the shape that suits the device."""
        backend, layout, queue = self._backend, self._layout, self._queue
        kernel = cl.Kernel(backend.program, name)
        arguments = (layout.width, layout.height, layout.stride, layout.reach, *arguments)
        for index, argument in enumerate(arguments):
            kernel.set_arg(index, np.int32(argument) if isinstance(argument, int) else argument)
        grid = group = (1, 1)
        if not backend.cpu_shape:
            limit = kernel.get_work_group_info(cl.kernel_work_group_info.WORK_GROUP_SIZE, backend.device)
            group = min(limit, 32), 2 if limit >= 64 else 1
            across, down = layout.stride // backend.lanes, layout.plane_shape[0]
            grid = across + -across % group[0], down + -down % group[1]

        def launch(keep: object = arguments) -> Any:  # a kernel does not keep its buffers alive
            event = cl.enqueue_nd_range_kernel(queue, kernel, grid, group)
            if backend.profile is not None:
                backend.profile.append((name, event, 0))
            return event

        return launch

    def _copy(self, purpose: str, target: Any, source: Any) -> None:
        event = cl.enqueue_copy(self._queue, target, source, is_blocking=False)
        self._keep(purpose, event, (target if purpose == "download" else source).nbytes)

    def _keep(self, purpose: str, event: Any, size: int) -> None:
        self._copies.append(event)
        if self._backend.profile is not None:
            self._backend.profile.append((purpose, event, size))

    def _download(self, rows: int) -> None:
        if not self._shared:
            words = self._table_at + rows * CANDIDATE.itemsize // 4
            self._copy("download", self._host[:words], self._packet)
            self._last = self._copies[-1]

    def _wait(self) -> None:
        self._last.wait()
        self._copies.clear()

    def _set_pace(self, pace: tuple[int, int, int], holds: Array) -> None:
        self._copy(
            "learn", self._pace, np.concatenate([(*pace, len(holds)), holds.view(np.int32)], dtype=np.int32)
        )

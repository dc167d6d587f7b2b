"""The OpenCL back end. Every buffer and kernel is made once, with its arguments already set."""

import functools
import math
import warnings
import weakref
from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import Any, Concatenate, ParamSpec, TypeVar

import pyopencl as cl

from tracker.detect.binarize.binarizer import Backend, Binarizer
from tracker.detect.binarize.memory import Findings, MemoryMap
from tracker.detect.binarize.transfers import CopiedMemory, SharedMemory, can_share
from tracker.detect.scorer import Scorer
from tracker.errors import DeviceError
from tracker.support.system import machine
from tracker.types import Array

P = ParamSpec("P")
R = TypeVar("R")
S = TypeVar("S", "OpenCLBackend", "OpenCLBinarizer")

SOURCES = "common camera shrink rings network contours binarize background stages"
SUMS_IN_ANY_ORDER = ["-cl-unsafe-math-optimizations"]  # or none is vectorized
GPU_LANES, GPU_TEAM = 4, 64  # pixels of a work item, as `kernels/common.cl` has it, and items of a group
COMPLETE = cl.command_execution_status.COMPLETE  # a failure is below it, and all else above


def _on_device(method: Callable[Concatenate[S, P], R]) -> Callable[Concatenate[S, P], R]:
    @functools.wraps(method)
    def guarded(self: S, /, *args: P.args, **kwargs: P.kwargs) -> R:
        try:
            with self.in_driver:
                return method(self, *args, **kwargs)
        except cl.Error as error:
            raise DeviceError(f"OpenCL failed: {error}") from error

    return guarded


def build(context: Any, names: Sequence[str], *options: str) -> Any:
    source = "\n".join(files("tracker.kernels").joinpath(f"{name}.cl").read_text("utf-8") for name in names)
    with warnings.catch_warnings(action="ignore"):  # drivers chat in their build logs
        return cl.Program(context, source).build(["-cl-std=CL1.2", "-w", *options])


class OpenCLBackend(Backend):
    """One OpenCL device, with its context and its compiled kernels."""

    @_on_device
    def __init__(self, device: Any, cpu_shape: bool | None = None) -> None:
        self.name = f"OpenCL: {device.name.strip()}"
        self.device, self.context = device, cl.Context([device])
        self.cpu_shape = not device.type & cl.device_type.GPU if cpu_shape is None else cpu_shape
        self.shares_memory = self.cpu_shape and can_share(device)
        self._weights = weakref.WeakKeyDictionary[Scorer, Any]()  # the cameras share them
        self.profile: list[tuple[str, Any, int]] | None = None  # collects each command's event and bytes

    @_on_device
    def binarizer(self, memory_map: MemoryMap, scorer: Scorer) -> Binarizer:
        self._check_room(memory_map, min(self.device.max_mem_alloc_size, self.device.global_mem_size // 4))
        if scorer not in self._weights:
            flags = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
            self._weights[scorer] = cl.Buffer(self.context, flags, hostbuf=scorer.packed)
        return OpenCLBinarizer(self, memory_map, self._weights[scorer])

    def record(self, purpose: str, event: Any, size: int) -> None:
        if self.profile is not None:
            self.profile.append((purpose, event, size))

    @functools.cached_property
    def program(self) -> Any:
        macros = f"-DCPU_SHAPE={self.cpu_shape:d}", f"-DREADS_FRAMES={self.shares_memory:d}"
        return build(self.context, SOURCES.split(), *macros, *SUMS_IN_ANY_ORDER * self.cpu_shape)


class OpenCLBinarizer(Binarizer):
    """One camera's queue, buffers and kernels."""

    def __init__(self, backend: OpenCLBackend, memory_map: MemoryMap, weights: Any) -> None:
        self._backend, self.in_driver, self._weights = backend, backend.in_driver, weights
        profiling = 0 if backend.profile is None else cl.command_queue_properties.PROFILING_ENABLE
        self._queue = queue = cl.CommandQueue(backend.context, properties=profiling)
        self._memory = (
            SharedMemory(queue, memory_map)
            if backend.shares_memory
            else CopiedMemory(queue, memory_map, backend.record)
        )
        self._each_frame = ("all_stages",) if backend.cpu_shape else ("subtract", "find_peaks", "gather")
        self._had_peaks = False
        super().__init__(memory_map, self._each_frame)

    @_on_device
    def submit(self, frame: Array, is_last: bool = True) -> None:
        self._memory.send_frame(frame)
        self._turn_to_a_new_frame()
        for name in self._each_frame:
            launch = self._stages[name]()
        self._answered = self._memory.ask_for_packet(launch)
        self._queue.flush()

    @_on_device
    def collect(self) -> Findings:
        # Waking from a sleep takes half as long as the work. That is worth saving only with fingers near.
        while self._had_peaks and self._answered.command_execution_status > COMPLETE:
            machine.pause()
        self._answered.wait()
        findings = self._memory.packet().findings()
        self._had_peaks = bool(findings.table)
        return findings

    def _launcher(self, stage: str, plan: bytes) -> Callable[[], Any]:
        """Return a function that launches this stage, in the shape that suits the device."""
        backend, queue = self._backend, self._queue
        kernel = cl.Kernel(backend.program, f"run_{stage}")
        for index, argument in enumerate((plan, self._memory.buffer, self._weights)):
            kernel.set_arg(index, argument)
        items = team = 1
        if not backend.cpu_shape:
            limit = kernel.get_work_group_info(cl.kernel_work_group_info.WORK_GROUP_SIZE, backend.device)
            items, team = math.prod(self._layout.plane_shape) // GPU_LANES, min(limit, GPU_TEAM)
        grid, group = (items + -items % team,), (team,)

        def launch() -> Any:
            backend.record(stage, event := cl.enqueue_nd_range_kernel(queue, kernel, grid, group), 0)
            return event

        return launch

    @_on_device
    def _run(self, stage: str) -> None:
        super()._run(stage)

    @_on_device
    def _write(self, part: str, contents: bytes) -> None:
        self._memory.write(part, contents)

    @_on_device
    def _read(self, part: str) -> Array:
        return self._memory.read(part)

"""The host's side of `kernels/`, whether a driver runs them or the processor itself.

`docs/how-it-works.md` has the formulas.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

import numpy as np

from tracker.detect.binarize.memory import FULL_RATE, NO_HOLDS, PACE, Findings, MemoryMap, features_type
from tracker.detect.scorer import Scorer
from tracker.errors import InputError
from tracker.types import Array

NOW_AND_THEN = ("blend", "fill_ring", "store", "estimate", "draw_mask")  # the stages that not each frame has


class Planes(NamedTuple):
    """The whole window, for people and tests."""

    mask: Array
    background: Array


class Binarizer(ABC):
    """One camera's buffers and stages. Learning applies to the frame submitted last."""

    def __init__(self, memory_map: MemoryMap, each_frame: tuple[str, ...]) -> None:
        self._layout = memory_map.layout
        self._stages, self._next_stages = (
            {name: self._launcher(name, plan) for name in (*each_frame, *NOW_AND_THEN)}
            for plan in memory_map.plans()
        )

    @abstractmethod
    def submit(self, frame: Array, is_last: bool = True) -> None:
        """Begin the work on a frame. Unless it `is_last`, another camera's follows at once."""

    @abstractmethod
    def collect(self) -> Findings: ...

    def set_thresholds(self, plane: Array) -> None:
        self._write("thresholds", plane.tobytes())

    def blend(self, holds: Array, rate: int, limit: int, heal: int) -> None:
        """Move the background by `rate` of the difference, at most `limit` (both in 1 / FULL_RATE).

        Where it has a bump of more than `heal` that the frame lacks, drop the bump at once.
        """
        self._learn("blend", (rate, limit, heal), holds)

    def set_background(self, plane: Array) -> None:
        self._write("background", plane.tobytes())
        self._write("state", (plane.astype(np.int32) * FULL_RATE).tobytes())

    def fill_ring(self) -> None:
        """Set every sample of the ring to the background."""
        self._run("fill_ring")

    def store(self, holds: Array, slot: int) -> None:
        """Put the frame into the ring."""
        self._learn("store", (slot, 0, 0), holds)

    def estimate(self, rows: range, steps: int) -> None:
        """Set these rows of the background to the ring's mean, after `steps` towards its median."""
        self._learn("estimate", (rows.start, rows.stop, steps), NO_HOLDS)

    def background(self) -> Array:
        return self._window("background", np.int16)

    def planes(self) -> Planes:
        self._run("draw_mask")
        return Planes(self._window("mask", bool), self.background())

    def features(self, count: int) -> Array:
        """Return those of the last frame's candidates, if its memory map has room for them."""
        return self._read("features").view(features_type())[:count].copy()

    @abstractmethod
    def _launcher(self, stage: str, plan: bytes) -> Callable[..., Any]: ...

    @abstractmethod
    def _write(self, part: str, contents: bytes) -> None:
        """Fill it from its start."""

    @abstractmethod
    def _read(self, part: str) -> Array:
        """Return a copy of its bytes."""

    def _run(self, stage: str) -> None:
        self._stages[stage]()

    def _turn_to_a_new_frame(self) -> None:
        self._stages, self._next_stages = self._next_stages, self._stages

    def _window(self, part: str, kind: type) -> Array:
        return self._read(part).view(kind).reshape(self._layout.plane_shape)[self._layout.picture]

    def _learn(self, stage: str, pace: tuple[int, int, int], holds: Array) -> None:
        self._write("pace", PACE.pack(*pace, len(holds)) + holds.tobytes())
        self._run(stage)


class Backend(ABC):
    """What runs the kernels: an OpenCL device, or the processor."""

    name: str
    fault: str | None = None  # why it stands in for another
    in_driver: AbstractContextManager[object] = nullcontext()  # around each call that may crash or hang

    @abstractmethod
    def binarizer(self, memory_map: MemoryMap, scorer: Scorer) -> Binarizer: ...

    def _check_room(self, memory_map: MemoryMap, room_bytes: int) -> None:
        if memory_map.ring_samples and memory_map.size > room_bytes:
            raise InputError(
                f"A ring of {memory_map.ring_samples} samples takes {memory_map.size / 1e6:.0f} MB for each "
                f"camera, and {self.name} has room for {room_bytes / 1e6:.0f} MB. Lower background.samples."
            )

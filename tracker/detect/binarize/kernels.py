"""The host's side of `kernels/`, whether a driver runs them or the processor itself."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from tracker.detect.binarize.band_pass import BandPass
from tracker.detect.binarize.contract import FULL_RATE, NO_HOLDS, Planes
from tracker.detect.binarize.memory import PACE, MemoryMap
from tracker.types import Array

LEARNING = ("blend", "fill_ring", "store", "estimate")


class KernelBinarizer(ABC):
    """One camera's stages. A back end says how to reach their memory, and how to launch them."""

    def __init__(self, memory_map: MemoryMap, each_frame: tuple[str, ...]) -> None:
        self._layout = memory_map.layout
        self._stages, self._next_stages = (
            {name: self._launcher(name, plan) for name in (*each_frame, *LEARNING)}
            for plan in memory_map.plans()
        )

    @abstractmethod
    def _launcher(self, stage: str, plan: bytes) -> Callable[[], Any]: ...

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

    def set_thresholds(self, plane: Array) -> None:
        self._write("thresholds", plane.tobytes())

    def blend(self, holds: Array, rate: int, limit: int, heal: int) -> None:
        self._learn("blend", (rate, limit, heal), holds)

    def set_background(self, plane: Array) -> None:
        self._write("background", plane.tobytes())
        self._write("state", (plane.astype(np.int32) * FULL_RATE).tobytes())

    def fill_ring(self) -> None:
        self._run("fill_ring")

    def store(self, holds: Array, slot: int) -> None:
        self._learn("store", (slot, 0, 0), holds)

    def estimate(self, rows: range, steps: int) -> None:
        self._learn("estimate", (rows.start, rows.stop, steps), NO_HOLDS)

    def background(self) -> Array:
        return self._plane("background")[self._layout.picture]

    def planes(self) -> Planes:
        layout, difference = self._layout, self._plane("difference")
        BandPass(layout, difference, response := np.zeros_like(difference)).run()
        return Planes((response > self._plane("thresholds"))[layout.picture], self.background())

    def _plane(self, part: str) -> Array:
        return self._read(part).view(np.int16).reshape(self._layout.plane_shape)

    def _learn(self, stage: str, pace: tuple[int, int, int], holds: Array) -> None:
        self._write("pace", PACE.pack(*pace, len(holds)) + holds.tobytes())
        self._run(stage)

"""The network that gathers evidence along a track. `training/` makes its weights."""

import ctypes
import functools
from dataclasses import dataclass
from importlib.resources import files

import numpy as np

from tracker import compiled
from tracker.types import Array

OUTPUTS = ("odds", "palm")


@dataclass(frozen=True, eq=False)
class Recurrence:
    """Two layers. The second gives the outputs, new values for the memory, and how far to move to each."""

    first: Array  # from the cues, and then the memory
    second: Array

    @functools.cached_property
    def memory(self) -> int:
        return (int(self.second.shape[1]) - len(OUTPUTS)) // 2

    def step(self, rows: Array) -> tuple[Array, Array]:
        """Return each row's outputs, and its new memory, by `kernels/recurrence.c`."""
        results = np.zeros((len(rows), len(OUTPUTS) + self.memory), np.float32)
        into = ctypes.byref(ctypes.c_char.from_buffer(results.data))
        compiled.kernels().run_recurrence(*self._arguments, rows.tobytes(), len(rows), into)
        return results[:, : len(OUTPUTS)], results[:, len(OUTPUTS) :]

    @functools.cached_property
    def _arguments(self) -> tuple[bytes | int, ...]:
        layers = (each.astype(np.float32).tobytes() for each in (self.first, self.second))
        return *layers, *self.first.shape, len(OUTPUTS), self.memory


@functools.cache
def trained_recurrence() -> Recurrence:
    with files(__package__).joinpath("recurrence.npz").open("rb") as file, np.load(file) as arrays:
        return Recurrence(arrays["first"], arrays["second"])

"""The network that gathers evidence along a track. `training/` makes its weights."""

import ctypes
import functools
from collections.abc import Callable
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from tracker import compiled
from tracker.types import Array

OUTPUTS = ("odds", "palm")


class Recurrence(NamedTuple):
    """Two layers. The second gives the outputs, new values for the memory, and how far to move to each."""

    first: Array  # from the cues, and then the memory
    second: Array

    @property
    def memory(self) -> int:
        return (int(self.second.shape[1]) - len(OUTPUTS)) // 2

    def step(self, rows: Array) -> tuple[Array, Array]:
        """Return each row's outputs, and its new memory. One whose first cue is 0 keeps its memory."""
        size = self.memory
        values = np.maximum(rows @ self.first, 0) @ self.second
        bounded, memory = np.tanh(values), rows[:, -size:]
        share = (bounded[:, -size:] + 1) * (0.5 * rows[:, :1])
        return values[:, : len(OUTPUTS)], memory + share * (bounded[:, -2 * size : -size] - memory)


def stepper(recurrence: Recurrence) -> Callable[[Array], tuple[Array, Array]]:
    """Return the quickest `step`. In C, a row whose first cue is 0 has no outputs."""
    if not (library := compiled.kernels()):
        return recurrence.step
    (columns, units), outputs, size = recurrence.first.shape, len(OUTPUTS), recurrence.memory
    layers = (each.astype(np.float32).tobytes() for each in recurrence)
    run = functools.partial(library.run_recurrence, *layers, columns, units, outputs, size)

    def step(rows: Array) -> tuple[Array, Array]:
        results = np.zeros((len(rows), outputs + size), np.float32)
        run(rows.tobytes(), len(rows), ctypes.byref(ctypes.c_char.from_buffer(results.data)))
        return results[:, :outputs], results[:, outputs:]

    return step


@functools.cache
def trained_recurrence() -> Recurrence:
    with files(__package__).joinpath("recurrence.npz").open("rb") as file, np.load(file) as arrays:
        return Recurrence(arrays["first"], arrays["second"])

"""The few distributions that a rig is drawn from."""

import cmath
import math
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from tracker.simulator.canvas import blotches
from tracker.types import Array

T = TypeVar("T")


class Random:
    """A seeded source of plain Python numbers."""

    def __init__(self, *seed: int) -> None:
        self.numpy = np.random.default_rng(seed)

    def fork(self) -> "Random":
        return Random(int(self.numpy.integers(1 << 62)))

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.numpy.random()

    def scale(self, low: float, high: float) -> float:
        """Draw so that each doubling is as likely as any other."""
        return math.exp(self.between(math.log(low), math.log(high)))

    def happens(self, share: float) -> bool:
        return self.numpy.random() < share

    def count(self, low: int, high: int) -> int:
        return int(self.numpy.integers(low, high + 1))

    def one_of(self, options: Sequence[T]) -> T:
        return options[self.count(0, len(options) - 1)]

    def direction(self) -> complex:
        return cmath.rect(1, self.between(0, math.tau))

    def place(self, size: complex, margin: float = 0) -> complex:
        return complex(self.between(margin, size.real - margin), self.between(margin, size.imag - margin))

    def blotches(self, shape: tuple[int, ...], size_px: float) -> Array:
        return blotches(self.numpy, shape, size_px)

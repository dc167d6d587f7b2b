"""What can be wrong with a camera."""

import math
from typing import NamedTuple

import numpy as np

from tracker.simulator.room import Ramp
from tracker.types import Array


class Bands(NamedTuple):
    """A rolling shutter turns a flickering lamp into bands."""

    grey: float
    in_picture: float
    hertz: float
    hardness: float  # 1 is a sine

    def at(self, t: float, height_px: int) -> Array:
        phase = math.tau * (self.hertz * t + self.in_picture * np.linspace(0, 1, height_px)[:, None])
        return np.asarray(self.grey * np.clip(0.5 + self.hardness / 2 * np.sin(phase), 0, 1), np.float32)


class HotPixels(NamedTuple):
    """A run of pixels that blinks."""

    row: int
    column: int
    length: int
    period_s: float

    def burn(self, frame: Array, t: float) -> None:
        if t % self.period_s > 0.7 * self.period_s:
            frame[self.row, self.column : self.column + self.length] = 255


class Knock(NamedTuple):
    """It shifts the picture for good, or swings it for a second, or both."""

    start: float
    shift_px: complex
    stays: bool
    shakes: bool

    def at(self, t: float) -> complex:
        if t < self.start:
            return 0
        swing = math.sin(50 * (t - self.start)) * (t < self.start + 1)
        return self.shift_px * (self.stays + swing * self.shakes)


class AutoExposure(NamedTuple):
    """It was left on. Both are shares of the light."""

    change: Ramp
    hunting: float

    def at(self, t: float) -> float:
        return 1 + self.change.at(t) + self.hunting * math.sin(629 * t)

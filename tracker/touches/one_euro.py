"""The One Euro filter (Casiez, Roussel and Vogel, 2012): steady at rest, quick in motion."""

import math
from typing import NamedTuple

from tracker.types import Array


class OneEuro(NamedTuple):
    """Filters points. Both axes share one cutoff, so a diagonal stroke does not bend."""

    min_cutoff_hz: float
    beta: float
    speed_cutoff_hz: float = 1

    def update(self, filtered: Array, velocity: Array, values: Array, elapsed_s: Array) -> None:
        """Bring `filtered` and its `velocity` up to date, in place. Where no time has passed, they stay."""
        step, turn = values - filtered, math.tau * elapsed_s
        velocity += (math.tau * step - turn * velocity) / (turn + 1 / self.speed_cutoff_hz) * (turn > 0)
        turn *= self.min_cutoff_hz + self.beta * abs(velocity)
        filtered += step * (turn / (turn + 1))

"""The One Euro filter (Casiez, Roussel and Vogel, 2012): steady at rest, quick in motion."""

import math

TAU = math.tau  # as a constant of this module, it is compiled


class OneEuro:
    """Filters a point. Both axes share one cutoff, so a diagonal stroke does not bend."""

    def __init__(
        self, value: complex, t: float, min_cutoff_hz: float, beta: float, speed_cutoff_hz: float = 1
    ):
        self._min_cutoff_hz, self._beta, self._speed_cutoff_hz = min_cutoff_hz, beta, speed_cutoff_hz
        self.value, self._t, self._velocity = value, t, 0j

    def update(self, value: complex, t: float) -> None:
        elapsed_s = t - self._t
        if elapsed_s <= 0:
            return
        step, radians = value - self.value, TAU * elapsed_s
        self._velocity += (step / elapsed_s - self._velocity) / (1 + 1 / (radians * self._speed_cutoff_hz))
        self.value += step / (1 + 1 / (radians * (self._min_cutoff_hz + self._beta * abs(self._velocity))))
        self._t = t

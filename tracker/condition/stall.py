"""When a camera has stalled. Nothing else in twintouch decides that."""

import math

LEAST_S = 0.2  # under the 250 ms after which the wire's receiver cancels every finger
FRAMES = 2.5  # of a slower camera: one frame may be lost
MOST_S = 1.0  # a camera that would need more has no rate: it comes and goes


class Cadence:
    """One camera's frame rate, as it is measured."""

    def __init__(self) -> None:
        self._t, self._step_s, self._limit_s = -math.inf, math.inf, LEAST_S
        self.has_begun = False

    def tick(self, t: float) -> float:
        """Count a frame, and return the time since the one before.

        Two long steps in a row are a slow camera. One is an outage, and earns no more patience.
        """
        step_s = t - self._t if self.has_begun else 0
        needed_s = FRAMES * min(step_s, self._step_s)
        self._limit_s = needed_s if LEAST_S < needed_s <= MOST_S else LEAST_S
        self._t, self._step_s, self.has_begun = t, step_s, True
        return step_s

    def has_stalled(self, now: float) -> bool:
        """So it has before its first frame."""
        return now - self._t >= self._limit_s

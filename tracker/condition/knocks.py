"""When to suspect a knock at once. Each lamp's reflection is then in a new place, and looks like a finger."""

import math

import numpy as np

from tracker.data.pictures import Detection
from tracker.support.statistics import median

CHANGE_NOISES = 6  # noise alone stays within 5
SHARE = 0.005  # of the picture
BURST, PERIOD_S = 3, 4  # a knock takes a few frames. Over time, this is all that busy hands can cost


class Suspicion:
    """One camera's. It is cheap, and only says when to survey."""

    def __init__(self) -> None:
        self._spent_until = -math.inf

    def arises(self, t: float, seen: Detection) -> bool:
        """Whether parts of the picture are darker, now that a finger has come. A hand only adds light."""
        if self._spent_until - t > (BURST - 1) * PERIOD_S:
            return False
        levels, per_grey, noise_grey = seen.grid.levels, seen.grid.per_grey, seen.grid.noise_grey
        darker = levels < median(levels) - CHANGE_NOISES * noise_grey * per_grey
        if np.count_nonzero(darker) < SHARE * levels.size:
            return False
        self._spent_until = max(self._spent_until, t) + PERIOD_S
        return True

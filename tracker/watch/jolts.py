"""When to suspect a knock at once. Each lamp's reflection is then in a new place, and looks like a finger."""

import math

import numpy as np

from tracker.support.statistics import median
from tracker.touches.data import Observation

CHANGE_NOISES = 6  # noise alone stays within 5
SHARE = 0.005  # of the picture
BURST, PERIOD_S = 3, 4  # a knock takes a few frames. Over time, this is all that busy hands can cost


class Jolts:
    """One camera's. A suspicion is cheap, and only says when to survey."""

    def __init__(self) -> None:
        self._fingers, self._spent_until = 0, -math.inf

    def suspects(self, now: Observation) -> bool:
        """Whether a contact has come while parts of the picture are darker. A hand only adds light."""
        before, self._fingers = self._fingers, len([each for each in now.contacts if each.score > 0])
        if self._fingers <= before or self._spent_until - now.t > (BURST - 1) * PERIOD_S:
            return False
        levels, per_grey, _, _, noise_grey, *_ = now.glow
        if (
            np.count_nonzero(levels < median(levels) - CHANGE_NOISES * noise_grey * per_grey)
            < SHARE * levels.size
        ):
            return False
        self._spent_until = max(self._spent_until, now.t) + PERIOD_S
        return True

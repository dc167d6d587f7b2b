"""When to suspect a knock at once. Each lamp's reflection is then in a new place, and looks like a finger."""

import math

import numpy as np

from tracker.data.pictures import Detection, Picture
from tracker.geometry.view import ON_SURFACE, USUAL_LOG_PRESSURE, View
from tracker.support.statistics import median
from tracker.types import Array

CHANGE_NOISES = 6  # noise alone stays within 5
FAINTEST = -1.5  # log_pressure, from the usual finger's: here the score's penalty outweighs a clear shape
SHARE = 0.005  # of the picture
BURST, PERIOD_S = 3, 4  # a knock takes a few frames. Over time, this is all that busy hands can cost


class Suspicion:
    """One camera's. It is cheap, and only says when to survey."""

    def __init__(self) -> None:
        self._tips, self._fingers, self._spent_until, self.finger_came = 0, 0, -math.inf, False

    def arises(self, picture: Picture, seen: Detection) -> bool:
        """Whether a finger has come while parts of the picture are darker. A hand only adds light."""
        t, before = picture.t, self._fingers
        tips = len([log_odds for log_odds in seen.candidates["fingertip"].tolist() if log_odds > 0])
        if tips != self._tips:  # the exact count is slow, so it is made only when it may have risen
            self._fingers = (
                _fingers(seen.candidates, picture.view) if tips > self._tips else min(before, tips)
            )
            self._tips = tips
        self.finger_came = self._fingers > before
        if not self.finger_came or self._spent_until - t > (BURST - 1) * PERIOD_S:
            return False
        levels, per_grey, noise_grey = seen.grid.levels, seen.grid.per_grey, seen.grid.noise_grey
        darker = levels < median(levels) - CHANGE_NOISES * noise_grey * per_grey
        if np.count_nonzero(darker) < SHARE * levels.size:
            return False
        self._spent_until = max(self._spent_until, t) + PERIOD_S
        return True


def _fingers(candidates: Array, view: View) -> int:
    """Count the fingertips that would make a touch: they are on the surface, and bright enough."""
    tips, (width, height) = candidates[candidates["fingertip"] > 0], view.size
    x, y = np.rint([tips["centre_px"].real, tips["centre_px"].imag]).astype(int)
    inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    places = view.places[y[inside], x[inside]]
    bright = (
        view.finger_grey is None or tips["log_pressure"][inside] - places[:, USUAL_LOG_PRESSURE] > FAINTEST
    )
    return int(np.count_nonzero(places[:, ON_SURFACE] * bright))

"""When to suspect a knock at once. Each lamp's reflection is then in a new place, and looks like a finger."""

import itertools
import math

import numpy as np

from tracker.data.fingers import Candidate
from tracker.data.pictures import Detection, Picture
from tracker.geometry.view import View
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
    count, (width, height), calibrated = 0, view.size, view.finger_grey is not None
    for each in itertools.starmap(Candidate, candidates.tolist()):
        x, y = round(each.centre_px.real), round(each.centre_px.imag)
        if each.fingertip > 0 and 0 <= x < width and 0 <= y < height:
            *_, on_surface, usual = view.places.item(y, x)
            count += on_surface and (not calibrated or each.log_pressure - usual > FAINTEST)
    return count

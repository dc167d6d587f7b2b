"""How many fingertips one camera's picture seems to have, before any is followed."""

import numpy as np

from tracker.data.pictures import FINGERTIP, ROW_FLOATS, Detection
from tracker.geometry.view import ON_SURFACE, USUAL_LOG_PRESSURE, View
from tracker.types import Array

FAINTEST = -1.5  # log_pressure, from the usual finger's: here the score's penalty outweighs a clear shape


class Fingertips:
    """`shaped` look like one. `came` says that there are more of them that would make a touch."""

    def __init__(self) -> None:
        self.shaped, self._firm, self.came = 0, 0, False

    def count(self, seen: Detection, view: View) -> None:
        shaped, before = 0, self._firm
        for odds in memoryview(seen.table).cast("f")[FINGERTIP::ROW_FLOATS]:
            shaped += odds > 0
        if shaped != self.shaped:  # the exact count is slow, so it is made only when it may have risen
            self._firm = _firm(seen.candidates, view) if shaped > self.shaped else min(before, shaped)
        self.shaped, self.came = shaped, self._firm > before


def _firm(candidates: Array, view: View) -> int:
    """Count the fingertips that would make a touch: they are on the surface, and bright enough."""
    tips, (width, height) = candidates[candidates["fingertip"] > 0], view.size
    x, y = np.rint([tips["centre_px"].real, tips["centre_px"].imag]).astype(int)
    inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    places = view.places[y[inside], x[inside]]
    bright = (
        view.finger_grey is None or tips["log_pressure"][inside] - places[:, USUAL_LOG_PRESSURE] > FAINTEST
    )
    return int(np.count_nonzero(places[:, ON_SURFACE] * bright))

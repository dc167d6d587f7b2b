"""How strongly a usual finger shows to one camera: from calibration, or else from the first touches."""

import math

import numpy as np

from tracker.types import Array

SURE = 2  # log odds, by shape alone. Brightness has no say, so a wrong start cannot lock real fingers out
PERIOD_S = 0.1
MOST_AT_ONCE = 5
CELL_MM = 40  # each cell has one vote, so a finger that rests or presses hard does not outvote the rest
MOST_CELLS = 48
SMUDGE = 0.4  # what is dimmer than this share of the touch before it, in its cell, is its fingerprint
DOUBT = 0.25  # in logs: one figure stands for the whole picture, whose corners are dimmer


class UsualFinger:
    """Gives the log of a finger's strength at each place, or None while nothing is known."""

    def __init__(self, calibrated_grey: Array | None) -> None:
        self._calibrated = None if calibrated_grey is None else np.log(calibrated_grey).astype(np.float32)
        self._learnt: float | None = None
        self._cells: dict[complex, float] = {}
        self._learnt_at = -math.inf

    def at(self, pixels: Array) -> Array | float | None:
        return self._learnt if self._calibrated is None else self._calibrated.take(pixels)

    def learn(self, contacts: Array, t: float) -> None:
        if self._calibrated is not None or (self._cells and t - self._learnt_at < PERIOD_S):
            return
        if not len(sure := contacts[contacts["candidate"]["shape"] > SURE]):
            return
        sure = sure[np.argsort(sure["candidate"]["strength"])[-MOST_AT_ONCE:]]
        cells = (sure["centre_mm"] / CELL_MM).round().tolist()
        for cell, strength in zip(cells, sure["candidate"]["strength"].tolist(), strict=True):
            before = self._cells.pop(cell, strength)
            rate = 0.5 if strength > before else 0.05 * (strength > SMUDGE * before)
            self._cells[cell] = before + rate * (strength - before)
        self._cells, self._learnt_at = dict(list(self._cells.items())[-MOST_CELLS:]), t
        # A median by weight: what only looks like a touch is dimmer than one.
        strengths = np.sort(list(self._cells.values()))
        total = strengths.cumsum()
        self._learnt = math.log(strengths[total.searchsorted(total[-1] / 2)]) - DOUBT

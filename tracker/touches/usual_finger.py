"""How strongly a usual finger shows to a camera that has no calibration, as its first touches tell."""

import bisect
import itertools
import math
from collections.abc import Sequence

from tracker.data.fingers import Contact
from tracker.touches.scores import SURE

PERIOD_S = 0.1  # between lessons: a finger changes little in less
CELL_MM = 40  # each cell has one vote, so a finger that rests or presses hard does not outvote the rest
MOST_CELLS = 48  # the latest, so that it follows a change of light
RISE, FALL = 0.5, 0.05  # how quickly a cell follows: a finger is dim while it lands and lifts
SMUDGE = 0.4  # what is dimmer than this share of the touch before it, in its cell, is its fingerprint
DOUBT = 0.25  # in logs: one figure stands for the whole picture, whose corners are dimmer
UNKNOWN = math.inf

Cells = list[tuple[float, float, float]]  # the column, row and strength of each that was touched


class UsualFinger:
    """`log_pressure` is the log of its strength, or UNKNOWN."""

    def __init__(self, cells: Sequence[tuple[float, float, float]] = ()) -> None:
        self._cells, self._learnt_at = {(x, y): strength for x, y, strength in cells}, -math.inf
        self.log_pressure = self._middle() if cells else UNKNOWN

    @property
    def cells(self) -> Cells:
        return [(*cell, strength) for cell, strength in self._cells.items()]

    def learn(self, contacts: Sequence[Contact], t: float) -> None:
        if t - self._learnt_at < PERIOD_S:
            return
        sure = [each for each in contacts if each.candidate.shape > SURE]
        for contact in sure:
            cell = contact.centre_mm.real // CELL_MM, contact.centre_mm.imag // CELL_MM
            before = self._cells.pop(cell, strength := contact.candidate.strength)
            rate = RISE if strength > before else FALL * (strength > SMUDGE * before)
            self._cells[cell] = before + rate * (strength - before)
        if sure:
            self._cells, self._learnt_at = dict(list(self._cells.items())[-MOST_CELLS:]), t
            self.log_pressure = self._middle()

    def _middle(self) -> float:
        """A median by weight: what only looks like a touch is dimmer than one."""
        strengths = sorted(self._cells.values())
        totals = list(itertools.accumulate(strengths))
        return math.log(strengths[bisect.bisect_left(totals, totals[-1] / 2)]) - DOUBT

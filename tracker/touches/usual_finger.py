"""How strong and how large a usual finger is to one camera, as the touches so far tell."""

import bisect
import itertools
import math
from collections.abc import Sequence

from tracker.data.fingers import Contact
from tracker.geometry.rig import Rig
from tracker.touches.scores import DOWN

PERIOD_S = 0.1  # between lessons: a finger changes little in less
CELL_MM = 40  # each cell has one vote, so a finger that rests or presses hard does not outvote the rest
MOST_CELLS = 48  # the latest, so that it follows a change of light
FALL = 0.02  # of a cell's strength, at most, in each lesson
DOUBT = 0.25  # in logs: one figure stands for the whole picture, whose corners are dimmer
CALIBRATED_CELLS = 8  # the votes of the finger that calibrated, which never expire
SPREAD = 0.17  # of a round contact that is 1.15 fingertips wide, until some were seen

Cells = list[tuple[float, float, float]]  # the column, row and strength of each that was touched


def guessed_cells(strength: float) -> Cells:
    """Return two, off the surface. A few real touches outvote them."""
    return [(-9, row, strength) for row in range(2)]


def taught_cells(rig: Rig) -> dict[int, Cells]:
    greys = rig.taught.finger_greys if rig.taught and not rig.mounts else ()
    return {camera: guessed_cells(grey) for camera, grey in enumerate(greys) if grey}


class UsualFinger:
    """With a calibration, strengths count in those of its finger, and only less light is followed.

    `familiarity` runs from 0, while `log_pressure` is unknown, to 1.
    """

    def __init__(self, calibrated: bool, cells: Sequence[tuple[float, float, float]] = ()) -> None:
        self._cells, self._learnt_at = {(x, y): strength for x, y, strength in cells}, -math.inf
        self._calibrated, self.spread, self.height, self._seen = calibrated, SPREAD, 0.0, 0
        self._sum_up()

    @property
    def cells(self) -> Cells:
        return [(*cell, strength) for cell, strength in self._cells.items()]

    def learn(self, contacts: list[Contact], t: float) -> None:
        if t - self._learnt_at < PERIOD_S:
            return
        # By shape alone, so that a wrong start cannot lock real fingers out.
        sure = [each for each in contacts if each.candidate.shape > DOWN]
        for contact in sure:
            cell = contact.centre_mm.real // CELL_MM, contact.centre_mm.imag // CELL_MM
            candidate = contact.candidate
            strength = (
                math.exp(contact.log_ratio + self.log_pressure) if self._calibrated else candidate.strength
            )
            if cell not in self._cells or self._seen < len(self._cells):  # inherited cells have no size
                self._seen = min(self._seen + 1, MOST_CELLS)
                self.spread += (min(candidate.spread, 2 * self.spread) - self.spread) / (self._seen + 1)
                self.height += (candidate.height - self.height) / self._seen
            before = self._cells.pop(cell, strength)  # a finger is dim while it lifts, and so is its print
            self._cells[cell] = max(strength, before * (1 - FALL))
        if sure:
            while len(self._cells) > MOST_CELLS:
                del self._cells[next(iter(self._cells))]
            self._learnt_at = t
            self._sum_up()

    def _sum_up(self) -> None:
        """Take a median by weight: what only looks like a touch is dimmer than one."""
        strengths = sorted([*self._cells.values(), *[1.0] * CALIBRATED_CELLS * self._calibrated])
        self.familiarity, self.log_pressure = len(strengths) / (len(strengths) + 2), 0.0
        if strengths:
            totals = list(itertools.accumulate(strengths))
            middle = math.log(strengths[bisect.bisect_left(totals, totals[-1] / 2)])
            self.log_pressure = min(middle, 0) if self._calibrated else middle - DOUBT

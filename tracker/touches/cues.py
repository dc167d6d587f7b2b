"""What one frame says of one track, as a row for the recurrent network. Each cue is from about -3 to 3."""

import numpy as np

from tracker.data.fingers import Contact, Observation
from tracker.touches.finger import Finger
from tracker.touches.sighting import Sighting
from tracker.touches.surroundings import levels_around
from tracker.types import Array

# In the order in which they are written. The first says that the camera had a frame, and serves as the bias.
NAMES = (
    *("stepped", "step", "familiarity", "unrest", "newcomers", "trust", "speed", "signal"),
    *("seen", "new", "score", "shape", "palm", "end"),
    *("pressure", "rise", "glow", "height", "size", "surprise"),
    *("strength step", "height step", "strength trend", "height trend", "size trend"),
    *("beside", "near", "beside a touch", "outshone", "outscored"),
    *("in line", "in its line", "company", "height in company"),
    *("missing", "least left", "most left", "least change", "most change"),
)
SEEN = NAMES.index("beside") - NAMES.index("seen")  # only a track that was seen has these


class Cues:
    """A table with a row for each track. Whatever is not written stays 0."""

    def __init__(self, columns: int) -> None:
        self._columns = columns
        self.table = np.zeros((0, columns), np.float32)

    def clear(self, rows: int) -> Array:
        if rows > len(self.table):
            self._cells = self.table = np.zeros((2 * rows, self._columns), np.float32)
        table = self.table[:rows]
        table.fill(0)
        return table

    def of_frame(
        self, observation: Observation, step_s: float, newcomers: float, rivals: list[Finger]
    ) -> None:
        """Take what all of one camera's tracks have in common."""
        self._observation, self._step_s = observation, step_s
        self._newcomers, self._rivals = newcomers, rivals
        self._noise_grey, self._unrest_grey = observation.grid.noise_grey, observation.grid.unrest_grey

    def write(self, finger: Finger, sighting: Sighting) -> None:
        self._row, self._column, strength = sighting.row, 0, sighting.contact.candidate.strength
        self._put(1)
        self._put(_versus(self._step_s, 0.03))
        self._put(self._observation.familiarity)
        self._put(_versus(self._unrest_grey, strength / 4))
        self._put(_versus(self._newcomers, 4))
        self._put(sighting.contact.trust)
        self._put(_versus(abs(sighting.velocity_mm_s), 150))
        self._put(_versus(strength, 15 * self._noise_grey))
        if sighting.misses:
            self._column += SEEN
        else:
            self._looks(sighting.contact, sighting)
        self._neighbours(finger, sighting.contact)
        if sighting.misses:
            self._remains(sighting)

    def _looks(self, contact: Contact, sighting: Sighting) -> None:
        now, before = contact.candidate, sighting.before.candidate
        self._put(1)
        self._put(sighting.is_new)
        self._put(_squashed(contact.score / 3))
        self._put(_squashed(now.shape / 3))
        self._put(_squashed(now.palm / 3))
        self._put(_squashed(now.end / 3))
        self._put(_squashed(contact.log_ratio))
        self._put(_squashed(now.rise / now.strength))
        self._put(_squashed(now.height / now.strength / 3))
        self._put(_versus(now.height, self._observation.usual_height) * (self._observation.usual_height > 0))
        self._put(_versus(now.spread, self._observation.usual_spread))
        self._put(_versus(sighting.surprise_mm, 3))
        self._put(2 * _versus(now.strength, before.strength))
        self._put(_squashed(3 * (now.height - before.height) / before.strength))
        self._put(2 * _versus(now.strength, sighting.strength))
        self._put(_squashed(2 * (now.height - sighting.height) / sighting.strength))
        self._put(2 * _versus(now.spread, sighting.spread))

    def _neighbours(self, finger: Finger, contact: Contact) -> None:
        """A touch explains the light near it. The other touches of a hand show how bright one of them is."""
        nearest, nearest_mm2, touch_mm2, company, heights = contact, 1e6, 1e6, 0.0, 0.0
        for rival in self._rivals:
            if rival is not finger:
                off_mm = rival.position_mm - contact.centre_mm
                if (mm2 := off_mm.real**2 + off_mm.imag**2) < nearest_mm2:
                    nearest, nearest_mm2 = rival.best, mm2
                if rival.id:
                    share, touch_mm2 = _within(mm2, 130), min(touch_mm2, mm2)
                    company, heights = company + share, heights + share * rival.best.candidate.height
        near = 2 * _within(nearest_mm2, 35)
        self._put(4 * _within(nearest_mm2, 14))
        self._put(near)
        self._put(3 * _within(touch_mm2, 20))
        self._put(near * _versus(nearest.candidate.strength, contact.candidate.strength))
        self._put(near * _squashed((nearest.score - contact.score) / 6))
        way = contact.centre_mm - nearest.centre_mm  # two peaks of one ridge are stretched towards each other
        self._put(2 * near * _stretched_along(contact, way))
        self._put(2 * near * _stretched_along(nearest, way))
        self._put(_squashed(company))
        self._put(2 * min(company, 1) * _versus(contact.candidate.height * company, heights))

    def _remains(self, sighting: Sighting) -> None:
        """Whether it has left, or lies under a palm."""
        centre_px = sighting.contact.candidate.centre_px
        levels = levels_around(self._observation.grid, centre_px)
        before = levels_around(sighting.grid, centre_px)
        changes = [now - then for now, then in zip(levels, before, strict=True)]
        self._put(2 + _versus(self._observation.t - sighting.t, 0.1))
        for each in min(levels), max(levels), min(changes), max(changes):
            self._put(_squashed(each / sighting.strength))

    def _put(self, value: float) -> None:
        self._cells[self._row, self._column] = value
        self._column += 1


def _stretched_along(contact: Contact, way: complex) -> float:
    """From 1 for an outline that is a line along this way, to -1 for one across it."""
    candidate = contact.candidate
    return (candidate.stretch.conjugate() * way * way).real / (abs(candidate.spread * way * way) + 1e-6)


def _within(mm2: float, reach_mm: float) -> float:
    """From 1 to 0, as a squared distance passes this reach."""
    return 1 / (1 + (mm2 / reach_mm**2) ** 2)


def _versus(one: float, other: float) -> float:
    """Compare two sizes. Near equality it is the log of their ratio, at a fraction of the cost."""
    return 2 * (one - other) / (abs(one) + abs(other) + 1e-9)


def _squashed(value: float) -> float:
    return value / (1 + abs(value) / 4)

"""The log odds that a finger is down here, and that a palm is, from all of a track's frames so far."""

from collections.abc import Mapping

import numpy as np

from tracker.data.fingers import Observation
from tracker.touches.cues import NAMES, Cues
from tracker.touches.finger import Finger
from tracker.touches.pace import Pace
from tracker.touches.recurrence import Recurrence
from tracker.touches.sighting import Sighting


class Evidence:
    """Keeps each sighting's memory, and steps all at once: a call of numpy costs more than its work."""

    def __init__(self, recurrence: Recurrence, explains: bool = False) -> None:
        self._recurrence, self._explains = recurrence, explains
        self._memory = np.zeros((1, recurrence.memory), np.float32)

    def gather(
        self,
        fingers: list[Finger],
        sightings: list[Sighting],
        observations: list[Observation],
        paces: Mapping[int, Pace],
    ) -> None:
        """Bring the odds of these fingers' sightings up to date."""
        table = np.zeros((len(sightings) + 1, len(NAMES) + self._recurrence.memory), np.float32)
        table[1:, len(NAMES) :] = self._memory.take([each.row for each in sightings], axis=0)
        for row, sighting in enumerate(sightings, 1):  # the first row stays blank, for those that are new
            sighting.is_new, sighting.row = not sighting.row, row
        stepped = []
        for one in observations:
            stepped += Cues(table, one, paces[one.camera].usual_s).write(fingers)
        outputs, self._memory = self._recurrence.step(table)
        odds = outputs.tolist()
        for sighting in stepped:
            sighting.odds, sighting.palm = odds[sighting.row]
            if self._explains:
                sighting.cues = table[sighting.row, : len(NAMES)].copy()

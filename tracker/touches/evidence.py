"""Is a finger down here? One answer for each track, from all its frames so far."""

import numpy as np

from tracker.data.fingers import Observation
from tracker.touches.cues import NAMES, Cues
from tracker.touches.finger import Finger
from tracker.touches.recurrence import Recurrence, stepper
from tracker.touches.sighting import Sighting
from tracker.types import Array


class Evidence:
    """Keeps each sighting's memory, and steps all at once: a call of numpy costs more than its work."""

    def __init__(self, recurrence: Recurrence) -> None:
        self._step, self._cues = stepper(recurrence), Cues(len(NAMES) + recurrence.memory)
        self._memory = np.zeros((1, recurrence.memory), np.float32)

    def gather(
        self, fingers: list[Finger], observations: list[Observation], steps_s: dict[int, float]
    ) -> None:
        """Bring the odds of each finger up to date."""
        sightings: list[Sighting] = [each for finger in fingers for each in finger.sightings.values()]
        if [each for each in sightings if not each.is_settled()]:
            self._update(fingers, sightings, observations, steps_s)
        for finger in fingers:
            finger.weigh()

    def _update(
        self,
        fingers: list[Finger],
        sightings: list[Sighting],
        observations: list[Observation],
        steps_s: dict[int, float],
    ) -> None:
        table = self._cues.clear(len(sightings) + 1)  # the first row stays blank
        table[1:, len(NAMES) :] = self._memory.take([each.row for each in sightings], axis=0)
        for row in range(len(sightings)):
            sighting = sightings[row]
            sighting.is_new, sighting.row = not sighting.row, row + 1
        stepped: list[Sighting] = []
        for observation in observations:
            camera = observation.camera
            own: list[Finger] = [each for each in fingers if camera in each.sightings]
            rivals: list[Finger] = [each for each in own if each.id or (each.seen and each.best.score > 0)]
            newcomers = len([each for each in own if not each.has_velocity])
            self._cues.of_frame(observation, steps_s[camera], newcomers, rivals)
            for finger in own:
                sighting = finger.sightings[camera]
                if not finger.hidden and not sighting.is_settled():
                    self._cues.write(finger, sighting)
                    stepped.append(sighting)
        outputs = self.step(table, fingers, sightings).tolist()
        for sighting in stepped:
            sighting.odds, sighting.palm = outputs[sighting.row]

    def step(self, table: Array, fingers: list[Finger], sightings: list[Sighting]) -> Array:
        """Training listens in here."""
        outputs, self._memory = self._step(table)
        return outputs

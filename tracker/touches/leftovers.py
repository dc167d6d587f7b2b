"""Spots that a thing leaves behind. They have a finger's shape only because the background is wrong there."""

from collections.abc import Mapping

from tracker.data.fingers import Candidate, Observation
from tracker.data.pictures import Picture
from tracker.support.statistics import median
from tracker.touches.finger import Finger
from tracker.touches.scenery import is_scenery
from tracker.touches.scores import UP
from tracker.touches.sizes import NEAREST_MM

LIT = 0.5  # of its strength, above the background. The fingers of real clips land with twice that, or more
LOOK_S = 0.1  # between looks at a touch

# For so long it must be a leftover. Then it is taken into the background.
TRACK_S, TOUCH_S = 0.1, 0.3  # a real touch can lie in a passing shadow


def look_at(
    finger: Finger, observations: list[Observation], pictures: Mapping[int, Picture], now: float
) -> None:
    """What might land is looked at in every frame. A leftover may wander, but gets nowhere."""
    if not (now - finger.looked_at >= LOOK_S if finger.id else finger.odds > UP or finger.best.score > 0):
        return
    step_s = min(now - finger.looked_at, 2 * LOOK_S if finger.id else LOOK_S / 2)
    if abs(finger.position_mm - finger.doubted_mm) > NEAREST_MM:
        finger.doubted_mm, finger.leftover_s = finger.position_mm, 0
        if finger.id:
            finger.is_leftover, finger.looked_at = False, now
            return
    verdicts = [
        _is_leftover(sighting.contact.candidate, observation, pictures[observation.camera])
        for observation in observations
        if (sighting := finger.sightings.get(observation.camera)) and not sighting.misses
    ]
    if verdicts:
        finger.is_leftover, finger.looked_at = all(verdicts), now
        finger.leftover_s = max(finger.leftover_s + (step_s if finger.is_leftover else -step_s), 0)


def is_sure_leftover(finger: Finger) -> bool:
    return finger.leftover_s > (TOUCH_S if finger.id else TRACK_S)


def _is_leftover(candidate: Candidate, observation: Observation, picture: Picture) -> bool:
    """A finger brings light. Here none came, or only what has long been there."""
    least, grid = LIT * candidate.strength, observation.grid
    if candidate.height < least and candidate.height - median(grid.levels) / grid.per_grey < least:
        return True
    return observation.lasting is not None and is_scenery(candidate, picture, observation.lasting)

"""Spots that a thing leaves behind. They have a finger's shape only because the background is wrong there."""

from collections.abc import Mapping

import cv2

from tracker.data.fingers import Candidate, Observation
from tracker.data.pictures import Lasting, Picture
from tracker.support.statistics import median
from tracker.touches.finger import Finger
from tracker.touches.sizes import NEAREST_MM
from tracker.types import Array

# In the spot's strengths. The fingers of real clips land with at least 1 of each.
LIT, NEW_SHAPE, NEW_LIGHT = 0.5, 0.4, 1.0
LOOK_S = 0.1  # between looks at a touch. What might land is looked at in every frame
SELDOM_S = 0.5  # and at one that is plainly still down


def look_at(
    finger: Finger, observations: list[Observation], pictures: Mapping[int, Picture], now: float
) -> None:
    """Note whether it is a leftover, and for how long it has been. One may wander, but gets nowhere."""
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


def _is_leftover(candidate: Candidate, observation: Observation, picture: Picture) -> bool:
    """A finger brings light. Here none came, or only what has long been there."""
    least, grid = LIT * candidate.strength, observation.grid
    if candidate.height < least and candidate.height - median(grid.levels) / grid.per_grey < least:
        return True
    return observation.lasting is not None and _is_scenery(candidate, picture, observation.lasting)


def _is_scenery(candidate: Candidate, picture: Picture, lasting: Lasting) -> bool:
    """Whether the frame is flat there, or has only what it has long had, such as a lamp's reflection."""
    side, shrink = 2 * lasting.reach_px + len(lasting.taps), picture.view.shrink
    at, within = (candidate.peak_px + 0.5 + 0.5j) * shrink - 0.5 - 0.5j, candidate.peak_px - lasting.origin_px
    patch = cv2.getRectSubPix(picture.grey, (side * shrink,) * 2, (at.real, at.imag), None, cv2.CV_32F)
    patch = cv2.resize(patch, (side, side), interpolation=cv2.INTER_AREA)
    patch = cv2.sepFilter2D(255 - patch if lasting.dark else patch, -1, lasting.taps, lasting.taps)
    if _relief(patch, lasting.reach_px) < NEW_SHAPE * candidate.strength:
        return True
    new = patch - cv2.getRectSubPix(lasting.grey, (side, side), (within.real, within.imag))
    size = max(candidate.strength, candidate.height / 2)  # a streak is far higher than it is strong
    light = abs(new.item(side // 2, side // 2))
    return light < NEW_LIGHT * size and _relief(new, lasting.reach_px) < NEW_SHAPE * size


def _relief(patch: Array, reach: int) -> float:
    """Return the most by which its middle differs from two opposite neighbours."""
    side, middle, diagonal = len(patch), patch.size // 2, round(reach / 2**0.5)
    ways = reach, reach * side, diagonal * (side + 1), diagonal * (side - 1)
    grey = patch.item
    return float(max(abs(grey(middle) - (grey(middle + way) + grey(middle - way)) / 2) for way in ways))

"""Whether a spot is really in the frame, and new there."""

import cv2

from tracker.data.fingers import Candidate
from tracker.data.pictures import Lasting, Picture
from tracker.types import Array

# In the spot's strengths. The fingers of real clips add at least 1 of each.
NEW_SHAPE, NEW_LIGHT = 0.4, 1.0


def is_scenery(candidate: Candidate, picture: Picture, lasting: Lasting) -> bool:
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

"""Whether a touch lies on something printed, of any code or none. Light cells look like fingertips."""

import cv2
import numpy as np

from tracker.data.fingers import Candidate
from tracker.data.pictures import Lasting, Picture
from tracker.markers.grain import grain_of, nearness
from tracker.types import Array

FINGER_PX, REACH_PX = 7, 24  # in the patch that is judged
NEAR = nearness((2 * REACH_PX + 1,) * 2, 11)
CHANGED = 0.3  # in a candidate's strengths. An edge that has always been there is the table's
# Chosen on where touches land on the rigs of `training/tags.py`. Four in five of those on a tag pass.
ONE_WAY, TOGETHER = 0.8, 0.53
SQUARELY = 1 - ONE_WAY  # the most that stripes can have, as of sun through a blind. Noise has less
MANY = 0.18  # the surface's corner has only two edges


def is_printed(picture: Picture, candidate: Candidate, lasting: Lasting | None) -> bool:
    """A print has many edges, which run along and across one direction. Each new touch is asked."""
    view, side_px = picture.view, len(NEAR)
    middle_px = (candidate.peak_px + (0.5 + 0.5j)) * view.shrink - (0.5 + 0.5j)
    patch = _patch(picture.grey, middle_px, round(side_px * view.finger_px * view.shrink / FINGER_PX))
    steps_px = (np.arange(side_px) - REACH_PX) * view.finger_px / FINGER_PX
    across, down = (
        abs(at + steps_px - side / 2) < side / 2
        for at, side in zip((candidate.peak_px.real, candidate.peak_px.imag), view.size, strict=True)
    )
    weights = NEAR * np.outer(down, across)  # beyond the picture's edge there are only streaks
    if lasting:
        before = _patch(
            lasting.grey, candidate.peak_px - lasting.origin_px, round(side_px * view.finger_px / FINGER_PX)
        )
        change = abs(_blurred(patch, FINGER_PX / 4) - (255 - before if lasting.dark else before))
        weights *= cv2.dilate((change > CHANGED * candidate.strength).view(np.uint8), None, iterations=2)
    grain = grain_of(_blurred(patch, 0.7) - _blurred(patch, 3), weights)
    squarely, many = grain.both_ways - ONE_WAY * grain.one_way, grain.edges_px / NEAR.sum()
    return bool(squarely > SQUARELY and many > MANY and squarely + many > TOGETHER)


def _patch(grey: Array, middle_px: complex, side_px: int) -> Array:
    around = cv2.getRectSubPix(
        grey, (side_px, side_px), (middle_px.real, middle_px.imag), patchType=cv2.CV_32F
    )
    return np.asarray(
        cv2.resize(
            around, NEAR.shape, interpolation=cv2.INTER_AREA if side_px > len(NEAR) else cv2.INTER_LINEAR
        )
    )


def _blurred(patch: Array, sigma_px: float) -> Array:
    return np.asarray(cv2.GaussianBlur(patch, (0, 0), sigma_px))

"""Keeping to known prints from frame to frame."""

import cmath
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from tracker.data.pictures import Picture
from tracker.markers.patches import Rectifiers, square_mm
from tracker.markers.prints import Pose, Print
from tracker.markers.template import SAMPLES, SIDE, SPAN, fitted
from tracker.types import Array

MOST_ROUNDS, SETTLED, FARTHEST = 6, 0.02, 0.12  # a fit's step is in sides of the black square
FADED, FAINTEST_GREY = 0.3, 2  # of its usual contrast; and noise alone makes less
UNMISTAKABLE = 0.9  # with such a likeness, whatever fits badly is noise
LEAP = SIDE  # samples to each side, in which one that has got away is looked for


class Terms(NamedTuple):
    """On which a print is taken to be there."""

    share: float  # of its samples must fit
    hidden: float  # of its code may not
    likeness: float


FOLLOWED, FOUND = (
    Terms(0.4, 0.25, 0.3),
    Terms(0.6, 0.13, 0.75),
)  # the second for one that is new or was missed


class Attempt(NamedTuple):
    """A print, the camera that is asked, and the pose to start from."""

    of: Print
    camera: int
    pose: Pose


class Fitter:
    """Fits prints to one frame set's pictures, all at once."""

    def __init__(self, rectifiers: Rectifiers, pictures: Mapping[int, Picture], tolerance: int) -> None:
        """A print with more wrong cells than that is another."""
        self._rectifiers, self._pictures, self._tolerance = rectifiers, pictures, tolerance

    def finds(self, one: Print, camera: int, near: Pose) -> bool:
        return not self.fit([Attempt(one, camera, near)])

    def fit(self, attempts: Sequence[Attempt]) -> list[Print]:
        """Return the prints that were not found."""
        missing, attempts = [], sorted(attempts, key=lambda each: each.camera)
        for number in range(MOST_ROUNDS):
            if not attempts:
                break
            weights = np.array([each.of.weights for each in attempts])
            fits = fitted([each.of.template for each in attempts], *self._samples(attempts), weights)
            rows = zip(attempts, *(each.tolist() for each in fits[:-1]), fits.weights, strict=True)
            attempts = []
            for (each, camera, start), move, contrast, share, wrong, is_framed, likeness, trusted in rows:
                each.weights, (pose, step) = trusted, _moved(start, each.size_mm, *move)
                terms = FOUND if each.is_missing else FOLLOWED
                shows = contrast > max(FADED * each.contrast, FAINTEST_GREY)
                may_be_wrong = max(
                    0 if is_framed else terms.hidden * len(each.template.flips), self._tolerance
                )
                agrees = share >= terms.share and wrong <= may_be_wrong and likeness > terms.likeness
                if shows and (agrees or likeness > UNMISTAKABLE) and step < SETTLED:
                    each.take(pose, camera, self._pictures[camera].t, contrast)
                elif number < (MOST_ROUNDS - 1 if shows else 1):
                    attempts.append(Attempt(each, camera, pose))
                else:
                    each.weights, each.is_missing = np.ones_like(each.weights), True
                    missing.append(each)
        return missing

    def likeliest(self, camera: int, lost: Print) -> Pose:
        """Return the place nearby that looks most like it."""
        centre_mm, axis = lost.guess
        places_mm = centre_mm + axis * square_mm(SIDE + 2 * LEAP, lost.size_mm * SPAN / SIDE)
        patch = self._rectifiers[camera].read(self._pictures[camera].grey, places_mm)[0]
        likeness = cv2.matchTemplate(patch.astype(np.float32), lost.template.picture, cv2.TM_CCOEFF_NORMED)
        left, top = cv2.minMaxLoc(likeness)[3]
        return Pose(complex(places_mm[top : top + SIDE, left : left + SIDE].mean()), axis)

    def _samples(self, attempts: Sequence[Attempt]) -> tuple[Array, Array]:
        """Return the levels, and which are in view. The attempts are in the order of their cameras."""
        poses = [(pose.centre_mm, pose.axis * each.size_mm) for each, _, pose in attempts]
        placed = np.array(poses, np.complex64)
        places_mm, cameras = placed[:, :1] + placed[:, 1:] * SAMPLES, [each.camera for each in attempts]
        levels, seen = np.empty(places_mm.shape, np.float32), np.empty(places_mm.shape, bool)
        for camera in set(cameras):
            rows = slice(first := cameras.index(camera), first + cameras.count(camera))
            grey = self._pictures[camera].grey
            levels[rows], seen[rows] = self._rectifiers[camera].read(grey, places_mm[rows])
        return levels, seen


def _moved(start: Pose, size_mm: float, x: float, y: float, turn: float) -> tuple[Pose, float]:
    """Return the pose after this step, or after as much of it as can be trusted, and the step's length."""
    step = math.hypot(x, y, turn / 2)
    taken = FARTHEST / max(step, FARTHEST)
    centre_mm = start.centre_mm + complex(x, y) * taken * start.axis * size_mm
    return Pose(centre_mm, start.axis * cmath.rect(1, turn * taken)), step

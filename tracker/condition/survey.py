"""From one picture to the movement that most of its landmarks agree on."""

from typing import NamedTuple

import numpy as np

from tracker.condition.landmarks import Landmarks, Sightings
from tracker.geometry.correction import (
    HARD_KNOCK,
    NO_CORRECTION,
    WAYS,
    SamplePoints,
    amounts_of,
    movement_of,
    usual_amounts,
)
from tracker.support.steps import Steps
from tracker.types import Array

AGREES = 3.5  # standard errors within which a landmark agrees with a movement
CERTAIN = 5  # and from which a movement is no chance
LEAST_SCATTER = 0.5  # a few landmarks can agree better than they deserve
ENOUGH = 0.6  # of the landmarks: with these found nearby, no wider search is made
REACHES = (20, 6, 2, 2)  # the robust fit narrows to these misses in turn
PEEPING, PEEPING_SHARE = 4, 0.05  # landmarks in place. 97 of 100 simulated views that are turned have fewer
ROUNDS = 2  # a roll is found from the middle outwards

# A turn brings perspective with it, by the inverse square of the focal length in half diagonals:
# as much again for a lens of 90 degrees, and a quarter for one of 53. These rows give what is left over.
_UNEXPLAINED = np.eye(len(WAYS))
_UNEXPLAINED[[3, 4], [0, 1]] = 0.5


class Survey(NamedTuple):
    """What one picture says of a camera's place."""

    correction: Array
    doubt_mm: float  # its standard error, where that is largest
    certainty: float  # in standard errors, that it differs from the correction in use
    agreeing: float  # the weight of the landmarks that agree
    spread: float  # and how widely they lie
    share: float  # of those in view
    unmoved: float = 0  # the weight of those that side with the correction in use instead
    peeps: bool = False  # whatever the rest shows, a part of the scene is still in its place


def survey(
    landmarks: Landmarks, points: SamplePoints, small: Array, span_px: Array, in_use: Array
) -> Steps[Survey]:
    def fitted(seen: Sightings, start: Array | None) -> Steps[Survey]:
        return _fitted(seen, start, in_use, landmarks, points)

    detail = landmarks.detail(small, span_px)
    nearby = yield from landmarks.find(detail, in_use)
    best = yield from fitted(nearby, in_use)
    if best.share < ENOUGH:
        yield
        seen = yield from landmarks.find(detail, NO_CORRECTION, landmarks.shift_of(detail))
        far = yield from fitted(seen, None)
        best = far if far.agreeing > best.agreeing else best
    in_place = _misses(nearby, in_use) < AGREES
    peeps = (
        landmarks.weights @ in_place > PEEPING and landmarks.share(in_place, nearby.in_view) > PEEPING_SHARE
    )
    if best.certainty < CERTAIN:
        return best._replace(peeps=bool(peeps))
    for _ in range(ROUNDS):
        seen = yield from landmarks.find(detail, best.correction)
        best = yield from fitted(seen, best.correction)
    unmoved = (_misses(nearby, in_use) < AGREES / 2) & (_misses(nearby, best.correction) > AGREES * 1.5)
    return best._replace(unmoved=float(landmarks.weights @ unmoved), peeps=bool(peeps))


def _prior(amounts: Array) -> Array:
    """Return the inverse covariance of knocks of about this size. What is left over is half the usual."""
    return np.asarray(_UNEXPLAINED.T / (usual_amounts(amounts) / 2) ** 2 @ _UNEXPLAINED)


def _misses(seen: Sightings, correction: Array) -> Array:
    offsets = (seen.gauges @ (seen.rays @ correction.T)[..., None])[..., 0]
    return np.where(seen.found, np.hypot(*offsets.T), np.inf)


def _fitted(
    seen: Sightings, start: Array | None, in_use: Array, landmarks: Landmarks, points: SamplePoints
) -> Steps[Survey]:
    """Least squares, reweighted against outliers. The misses are linear in the ways of moving."""
    yield
    slopes = seen.gauges @ (WAYS @ seen.rays.T).transpose(2, 1, 0)
    slopes, offsets = slopes.reshape(-1, len(WAYS)), (seen.gauges @ seen.rays[..., None]).ravel()
    misses, amounts = np.zeros(len(seen.rays)) if start is None else _misses(seen, start), HARD_KNOCK
    for reach in REACHES:
        yield
        weighted = slopes.T * np.repeat(1 / (1 + (misses / reach) ** 2) ** 2 / landmarks.overlap, 2)
        evidence = weighted @ slopes
        covariance = np.linalg.inv(evidence + _prior(amounts))
        amounts = covariance @ (weighted @ -offsets)
        misses = np.where(seen.found, np.hypot(*(slopes @ amounts + offsets).reshape(-1, 2).T), np.inf)
    yield
    correction, agreeing = NO_CORRECTION + movement_of(amounts), misses < AGREES
    if not agreeing.any() or np.linalg.det(correction) < 0.5:
        return Survey(in_use, np.inf, 0, 0, 0, 0)
    # The gauges say which landmarks are better. How good they all are shows in their misses.
    scatter = max(float(np.sqrt(np.mean(misses[agreeing] ** 2))), LEAST_SCATTER)
    errors = movement_of(np.linalg.cholesky(covariance).T * scatter)
    moved_mm = points.places_mm(correction + errors) - points.places_mm(correction)
    doubt_mm, change = np.sqrt((abs(moved_mm) ** 2).sum(axis=0).max()), amounts - amounts_of(in_use)
    certainty, weight = np.sqrt(change @ evidence @ change) / scatter, float(landmarks.weights @ agreeing)
    share = landmarks.share(agreeing, seen.in_view)
    return Survey(correction, doubt_mm, certainty, weight, landmarks.spread(agreeing), share)

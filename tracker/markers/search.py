"""Searching whole pictures for tags. It runs on a thread of its own, and reads only what it was handed."""

import functools
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from tracker.config import Markers
from tracker.data.pictures import Picture
from tracker.markers.border import border_near
from tracker.markers.codes import Reading, reader_for
from tracker.markers.patches import Look, Rectifiers
from tracker.markers.prints import Pose, corners
from tracker.markers.seeds import Seed, Sower
from tracker.types import Array

MOST_FAILURES = 5  # of one camera's search. Those that are new go first, so a lamp uses up none twice
FIRST_WAIT_S, LONGEST_WAIT_S = 0.05, 1.6  # before a place that has not changed is tried again
MIDDLE_GREY = 128
CHANGED = 0.25  # of its detail
MEMORY = 0.3  # the share of each picture in the mean, by which a faint tag that rests is read
EMPTY_MEMORY = 0.01  # and in a mean of ten seconds. Less that, a new tag has no lamp or stain on it
RESIZED = 0.2  # at most, from its seed
SURE_HAND = 2  # tags that have shown the same way round

Taken = tuple[Pose, float]  # of a tag that is known, and its size


class Failure(NamedTuple):
    """A place at which nothing was read."""

    seed: Seed
    t: float
    wait_s: float


class Search:
    """With no calibration, it is not known which way round a camera shows a tag. Then the tags tell."""

    def __init__(self, settings: Markers, is_calibrated: bool) -> None:
        self._reader, self._size_mm, self._is_calibrated = (
            reader_for(settings.family),
            settings.size_mm,
            is_calibrated,
        )
        self._sowers: dict[int, Sower] = {}
        self._means: dict[int, Array] = {}
        self._empties: dict[int, Array] = {}
        self._failures = defaultdict[int, list[Failure]](list)
        self._hands = defaultdict[int, Counter[bool]](Counter)

    def run(
        self, pictures: Mapping[int, Picture], rectifiers: Rectifiers, known: Sequence[Taken]
    ) -> list[tuple[float, Reading]]:
        """Return each new tag, with the time of its picture."""
        found, taken = list[tuple[float, Reading]](), list(known)
        means = {camera: self._mean_with(camera, each) for camera, each in pictures.items()}
        empties = {n: each._replace(grey=self._empties[n]) for n, each in pictures.items()}
        now, mean, empty = (
            functools.partial(rectifiers.joined, each, reach_mm=self._size_mm)
            for each in (pictures, means, empties)
        )

        def news(places_mm: Array) -> Array:
            return np.asarray(now(places_mm) - empty(places_mm) + MIDDLE_GREY)

        known_mm = np.array([corners(pose.centre_mm, pose.axis * size_mm / 2) for pose, size_mm in known])
        for camera, picture in pictures.items():
            failures, tries = list[Failure](), 0
            known_px = rectifiers[camera].in_picture(known_mm) if known else np.zeros((0, 4, 2))
            for seed, earlier in self._in_turn(camera, picture, known_px):
                if any(abs(seed.pose.centre_mm - pose.centre_mm) < 0.7 * size_mm for pose, size_mm in taken):
                    continue
                if tries >= MOST_FAILURES or (earlier and picture.t < earlier.t + earlier.wait_s):
                    failures += [earlier] if earlier else []
                    continue
                looks = mean if earlier else now, news
                if reading := next(filter(None, (self._read(each, seed, camera) for each in looks)), None):
                    found.append((picture.t, reading))
                    taken.append((reading.pose, reading.size_mm))
                else:
                    wait_s = min(2 * earlier.wait_s, LONGEST_WAIT_S) if earlier else FIRST_WAIT_S
                    failures.append(Failure(seed, picture.t, wait_s))
                    tries += 1
            self._failures[camera] = failures
        return found

    def _mean_with(self, camera: int, picture: Picture) -> Picture:
        if camera not in self._sowers or self._sowers[camera].view is not picture.view:
            self._sowers[camera] = Sower(picture.view, self._size_mm)
            self._means[camera] = picture.grey.astype(np.float32)
            self._empties[camera] = self._means[camera].copy()
        cv2.accumulateWeighted(picture.grey, self._means[camera], MEMORY)
        cv2.accumulateWeighted(picture.grey, self._empties[camera], EMPTY_MEMORY)
        return picture._replace(grey=self._means[camera])

    def _in_turn(self, camera: int, picture: Picture, known_px: Array) -> list[tuple[Seed, Failure | None]]:
        """Return the seeds, each with its failure if it has not changed since. The others come first."""
        earlier, seeds = self._failures[camera], self._sowers[camera].seeds(picture.grey, known_px)
        pairs = [
            (seed, next((each for each in earlier if self._is_as_it_was(seed, each.seed)), None))
            for seed in seeds
        ]
        return sorted(pairs, key=lambda pair: pair[1].wait_s if pair[1] else 0)

    def _is_as_it_was(self, now: Seed, before: Seed) -> bool:
        is_there = abs(now.pose.centre_mm - before.pose.centre_mm) < self._size_mm / 3
        return (
            is_there
            and bool(now.size_mm) == bool(before.size_mm)
            and abs(now.detail - before.detail) < CHANGED * now.detail
        )

    def _read(self, look: Look, seed: Seed, camera: int) -> Reading | None:
        """A square that cannot be read may be a tag's base, or a tag that has run into a shadow."""
        (centre_mm, _), usual_mm = seed.pose, self._size_mm
        if seed.size_mm and (reading := self._read_at(look, seed.pose, seed.size_mm, camera)):
            return reading
        if (seed.size_mm or usual_mm) < usual_mm:
            return None
        pose = border_near(look, centre_mm, usual_mm, self._reader.family.cells)
        return pose and self._read_at(look, pose, usual_mm, camera)

    def _read_at(self, look: Look, pose: Pose, size_mm: float, camera: int) -> Reading | None:
        readings = self._reader.read(look, pose, size_mm, self._hands_of(camera))
        if not readings or abs(readings[0].size_mm / size_mm - 1) > RESIZED:
            return None
        self._hands[camera][readings[0].is_mirrored] += len(readings) == 1
        return readings[0]

    def _hands_of(self, camera: int) -> list[bool]:
        """Return whether its tags may be mirrored on the surface. The likelier is first."""
        if self._is_calibrated:
            return [False]
        votes, as_printed = self._hands[camera], not self._sowers[camera].view.is_mirrored
        first, second = sorted([as_printed, not as_printed], key=lambda each: -votes[each])
        return [first] if votes[first] >= votes[second] + SURE_HAND else [first, second]

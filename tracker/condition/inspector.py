"""Looks at one camera's whole picture now and then: can it see, and is it where it was calibrated?"""

import math
import weakref
from collections.abc import Iterator

import cv2
import numpy as np

from tracker.condition.alignment import Alignment
from tracker.condition.cables import pattern_of
from tracker.condition.faults import fault
from tracker.condition.fingertips import Fingertips
from tracker.condition.knocks import Suspicion
from tracker.condition.landmarks import CORNERS, FEWEST, Landmarks
from tracker.condition.survey import Survey, survey
from tracker.data.conditions import Fault, FaultKind, Placement
from tracker.data.pictures import Detection, Picture
from tracker.geometry.correction import NO_CORRECTION, SamplePoints
from tracker.geometry.mapping import unseen
from tracker.geometry.mount import thumbnail_size
from tracker.geometry.rig import Rig
from tracker.geometry.view import OVERHANG_MM
from tracker.light.visibility import Visibility
from tracker.support.steps import Steps, at_once
from tracker.types import Array, Size

FIRST_S = 0.4  # a camera's first frames are often dark
CALM_S = 2.5  # between looks. With LOST_S and the look that ends it, a verdict comes in under 5 s
ALERT_S = 0.3  # between looks while something is unsettled: three that agree take under a second
STEP_S = 1 / 60  # a calm look is spread over the frames, one step in this time. It has about twelve
PATIENCE_S = 5  # for the fingers to lift, before a realigned camera starts afresh and cancels them
CUT_OFF = 0.004  # of the surface: a few cells along an edge come and go with any correction
SAMPLES = 4  # along each side of a small picture's pixel. To read all of a large frame takes too long


class Inspector:
    """It is made at the camera's first picture."""

    def __init__(self, rig: Rig, index: int, first: Picture) -> None:
        mount = rig.mounts[index] if rig.mounts else first.view.mount
        empty, surface = mount.empty_view(), rig.config.surface
        self._index, self._points = index, SamplePoints(mount.mapping, surface)
        self._size: Size = thumbnail_size(mount.mapping.size) if empty is None else empty.shape[::-1]
        self.visibility, self.due = Visibility(empty), first.t + FIRST_S
        self._look: Steps[None] | None = None
        self._has_ended = False
        self._survey: Survey | None = None
        self._calm, self._looked_at, self._steps = False, 0.0, 0
        self.fingertips, self._suspicion, self._cut_off = Fingertips(), Suspicion(), 0.0
        self._detecting_with, self._discard_by = rig.correction(index), math.inf
        self._measured_with = NO_CORRECTION  # the correction of which `_cut_off` was measured
        self._bare: tuple[str, ...] = CORNERS  # where marks would help
        self.alignment: Alignment | None = None
        self.pattern = pattern_of(at_once(_shrunk(first, self._size)))  # of the last look
        if empty is not None:
            landmarks = Landmarks(empty, mount.mapping, surface, rig.config.camera_at(index))
            self._bare = landmarks.bare or CORNERS
            if landmarks.weights.sum() >= FEWEST:
                self.alignment = Alignment(landmarks, self._points, rig.config.tracking.realign)

    def was_knocked(self, rig: Rig, picture: Picture, seen: Detection) -> bool | None:
        """Whether it has just moved so far that its candidates are the scene itself. None if unsuspected."""
        if not (self.alignment and self.fingertips.came and self._suspicion.arises(picture.t, seen)):
            return None
        self._look = None  # its picture may be from before the knock
        jump_mm = self.alignment.jump_mm(
            at_once(_shrunk(picture, self._size)), _span_px(picture), rig.correction(self._index)
        )
        if jump_mm > min(OVERHANG_MM, rig.config.detection.finger_mm / 2):
            self._calm, self.due = False, picture.t + ALERT_S
        return jump_mm > OVERHANG_MM

    @property
    def is_outdated(self) -> bool:
        """Whether it was realigned so far that the detector's window and background no longer fit."""
        return self._discard_by < math.inf

    def may_start_afresh(self, t: float, in_use: bool) -> bool:
        """An outdated camera waits for its fingers to lift, but not for ever."""
        if may := t > self._discard_by or not (in_use or self.fingertips.came):
            self._discard_by = math.inf
        return may

    def came_back(self, picture: Picture) -> None:
        """It was absent, so it may be another camera now, or have been moved."""
        self._look, self.pattern = None, pattern_of(at_once(_shrunk(picture, self._size)))
        self.due = min(self.due, picture.t + FIRST_S)

    def light_changed(self, picture: Picture) -> None:
        """The change has lasted, so it is no flash."""
        self._look = None
        self.visibility.measure(at_once(_shrunk(picture, self._size)), lasting=True)
        if self.visibility.fault:
            self._calm, self.due = False, min(self.due, picture.t + ALERT_S)

    def is_looking(self, t: float) -> bool:
        """Whether a look is still being spread. What is left of it after that is done at once."""
        return self._look is not None and self._calm and t - self._looked_at < ALERT_S

    def look(self, rig: Rig, picture: Picture) -> Rig | None:
        """Begin a look, or end it. At its end, return the rig, with a new correction if one is due."""
        if not self._look:
            # Weakly, or an inspector that is dropped during a look would be kept by it, with its picture.
            self._look = Inspector._looking(weakref.proxy(self), rig.correction(self._index), picture)
            self._looked_at, self._steps, self._has_ended, self._survey = picture.t, 0, False, None
            self._step(1)
        if self.is_looking(picture.t) and not self._has_ended:
            return None
        self._step(math.inf)
        self._look, correction = None, None
        unsettled = self.visibility.unsettled or bool(self.visibility.fault)
        if self.alignment and self._survey:
            in_use = rig.correction(self._index)
            correction = self.alignment.check(self._survey, in_use, self._looked_at, self.visibility.is_dim)
            unsettled = self.alignment.unsettled
        self._calm, self.due = not unsettled, self._looked_at + (ALERT_S if unsettled else CALM_S)
        return self._realigned(rig, correction, picture.t)

    def go_on(self, t: float) -> None:
        """Take the steps of a calm look that are due by this time."""
        self._step(round((t - self._looked_at) / STEP_S) + 2)

    def _step(self, steps: float) -> None:
        while self._look and not self._has_ended and self._steps < steps:
            self._steps += 1
            self._has_ended = next(self._look, True) is True

    def _looking(self, in_use: Array, picture: Picture) -> Steps[None]:
        small = yield from _shrunk(picture, self._size)
        yield
        self.visibility.measure(small)
        yield
        self.pattern = pattern_of(small)
        if self.alignment and not (self.visibility.unsettled or self.visibility.fault):
            yield
            self._survey = yield from survey(
                self.alignment.landmarks, self._points, small, _span_px(picture), in_use
            )

    def _realigned(self, rig: Rig, correction: Array | None, t: float) -> Rig:
        index = self._index
        if correction is not None:
            rig = rig.realigned(index, correction)
            if self._points.apart_mm(correction, self._detecting_with) > OVERHANG_MM:
                self._detecting_with, self._discard_by = correction, t + PATIENCE_S
        if rig.correction(index) is not self._measured_with:
            self._measured_with, self._cut_off = rig.correction(index), _cut_off(rig, index)
        return rig

    def placement(self, rig: Rig) -> Placement:
        moved = self._index in rig.corrections
        realigned_mm = self._points.apart_mm(rig.correction(self._index), NO_CORRECTION) if moved else 0
        return Placement(bool(self.alignment and self.alignment.watched), realigned_mm)

    def faults(self, rig: Rig) -> Iterator[Fault]:
        own = [self._index]
        if self.visibility.fault:
            yield fault(rig.config, own, self.visibility.fault)
        kind, amount = self._misplacement(rig)
        if kind == "shifted" and self.alignment and not self.visibility.fault:
            sound_mm = self.alignment.places_within(
                rig.config.detection.finger_mm / 2, rig.correction(self._index)
            )
            yield fault(rig.config, own, kind)._replace(sound_mm=sound_mm)
        elif kind and (
            kind == "moved" or not self.visibility.fault
        ):  # in the dark, it has moved all the same
            yield fault(rig.config, own, kind, amount, self._bare)
        if self._cut_off > CUT_OFF:
            yield fault(rig.config, own, "cut off", self._cut_off)

    def _misplacement(self, rig: Rig) -> tuple[FaultKind | None, float]:
        alignment = self.alignment
        if not alignment or alignment.unmarked:
            return "unmarked" if rig.mounts else None, 0
        if alignment.off_mm == math.inf:
            return "lost", alignment.seems_off_mm
        if alignment.off_mm <= rig.config.detection.finger_mm / 2 < alignment.seems_off_mm:
            return "shifted", 0
        return "moved" if alignment.off_mm else None, alignment.off_mm


def _shrunk(picture: Picture, size: Size) -> Steps[Array]:
    """Only its first step reads the picture's own pixels."""
    grey, (width, height) = picture.grey, size
    if grey.shape[1] > SAMPLES * width:
        grey = cv2.resize(grey, (SAMPLES * width, SAMPLES * height))
        yield
    return np.asarray(cv2.resize(grey, size, interpolation=cv2.INTER_AREA))


def _span_px(picture: Picture) -> Array:
    """Return what it spans, in pixels of the full frame."""
    return np.asarray(np.multiply(picture.view.frame_size, picture.view.scale // picture.view.shrink))


def _cut_off(rig: Rig, index: int) -> float:
    """Return the share of the surface that has left this camera's view, and is in no other."""
    if index not in rig.corrections:
        return 0
    now, surface = [rig.mapping(each) for each in range(len(rig.mounts))], rig.config.surface
    return float(np.mean(unseen(now, surface) & ~unseen([rig.mounts[index].mapping], surface)))

"""The second stage: candidates in pixels in, scored contacts in surface millimetres out."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from tracker.config import KEEP_SHARE
from tracker.geometry.rig import Rig
from tracker.touches.data import Candidate, Contact, Observation
from tracker.touches.twins import without_twins
from tracker.touches.usual_finger import UNKNOWN, UsualFinger
from tracker.types import Array, Detection

# Levels of the score, in log odds.
KEEP = -3.0  # a touch lasts while it stays above this
HOPELESS = -8.0  # below this, a candidate is not even shown
UNPROVEN = 1.0  # what it loses while the rig's usual finger is unknown

CURVE_STEP = 0.02  # in logs of brightness


class Locator:
    """Corrects lens and perspective, and weighs each candidate against the rig's usual finger."""

    def __init__(self, rig: Rig, brightness: Array | None) -> None:
        """`brightness` is the scorer's curve. With none, a candidate's shape alone counts."""
        detection = rig.config.detection
        self._rig, self._finger_mm, self._threshold = rig, detection.finger_mm, detection.threshold or 0
        self.usual_fingers: dict[int, UsualFinger] = defaultdict(UsualFinger)
        self._penalties: list[float] = []  # for each step by which a candidate is dimmer than the brightest
        if brightness is not None:
            self._brightest = float(brightness[0, -1])
            self._penalties = np.interp(
                np.arange(self._brightest, brightness[0, 0], -CURVE_STEP), *brightness
            ).tolist()

    def locate(self, detections: Sequence[Detection]) -> list[Observation]:
        return [Observation(each.camera, each.t, self._contacts(each), each.glow) for each in detections]

    def _contacts(self, detection: Detection) -> list[Contact]:
        view, contacts = self._rig.views[detection.camera], []
        usual = self.usual_fingers[detection.camera] if view.finger_grey is None else None
        look_up, (width, height) = view.places.item, view.size
        for row in detection.candidates.tolist():
            candidate = Candidate(*row)
            if candidate.likeness > HOPELESS or candidate.palm > 0:
                x = _index(candidate.centre_px.real + 0.5, width)
                y = _index(candidate.centre_px.imag + 0.5, height)
                contacts.append(self._placed(candidate, x, y, look_up(int(y * width + x)), usual))
        if usual:
            usual.learn(contacts, detection.t)
        return without_twins(contacts, KEEP, self._finger_mm) if len(contacts) > 1 else contacts

    def _placed(
        self, candidate: Candidate, x: float, y: float, place: Any, usual: UsualFinger | None
    ) -> Contact:
        """`place` is what the view knows of the pixel (x, y). The rest of the way is a straight line."""
        place_mm: complex
        across_mm: complex
        down_mm: complex
        place_mm, across_mm, down_mm, trust, on_surface, firmness = place
        place_mm += (candidate.centre_px.real - x) * across_mm + (candidate.centre_px.imag - y) * down_mm
        score = self._score(candidate, usual.firmness if usual else firmness) if on_surface else -math.inf
        return Contact(candidate, place_mm, trust, score)

    def _score(self, candidate: Candidate, usual: float) -> float:
        if self._threshold:
            lack = (1 - candidate.strength / self._threshold) / (1 - KEEP_SHARE)
            return candidate.shape if lack <= 0 else min(candidate.shape, KEEP * lack)
        if not self._penalties:
            return candidate.shape
        if usual == UNKNOWN:
            return candidate.shape - UNPROVEN
        ratio = candidate.firmness - usual
        steps = _index((self._brightest - ratio) / CURVE_STEP, len(self._penalties))
        return candidate.likeness + self._penalties[int(steps)]


def _index(place: float, count: float) -> float:
    """Round down to one of this many indices. As a float, it stays a C number when compiled."""
    return min(max(place, 0.0), count - 1) // 1

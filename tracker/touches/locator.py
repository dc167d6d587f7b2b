"""The fourth stage: candidates in pixels in, scored contacts in surface millimetres out."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tracker.config import KEEP_SHARE, Config
from tracker.data.conditions import Condition
from tracker.data.fingers import Candidate, Contact, Observation
from tracker.data.pictures import Decoded, Detection, Picture
from tracker.touches.duplicates import without_duplicates
from tracker.touches.scores import HOPELESS
from tracker.touches.usual_finger import Cells, UsualFinger
from tracker.types import Array

CURVE_STEP = 0.02  # in logs of brightness


class Locator:
    """Corrects lens and perspective, and weighs each candidate against the rig's usual finger."""

    def __init__(
        self, config: Config, brightness: Array | None, usual_fingers: Mapping[int, Cells] = {}
    ) -> None:
        """`brightness` is the scorer's curve. With none, a candidate's shape alone counts."""
        self._finger_mm, self._threshold = config.detection.finger_mm, config.detection.threshold or 0
        self._inherited = dict(usual_fingers)
        self._usual: dict[int, UsualFinger] = {}
        self._penalties: list[float] = []  # for each step by which a candidate is dimmer than the brightest
        if brightness is not None:
            self._brightest = float(brightness[0, -1])
            self._penalties = np.interp(
                np.arange(self._brightest, brightness[0, 0], -CURVE_STEP), *brightness
            ).tolist()

    def locate(
        self, decoded: Decoded, detections: Mapping[int, Detection], conditions: Sequence[Condition]
    ) -> list[Observation]:
        return [
            self._observation(camera, picture, detections[camera])
            for camera, picture in decoded.pictures.items()
            if not conditions[camera].view_changed
        ]

    def usual_fingers(self) -> dict[int, Cells]:
        return {camera: each.cells for camera, each in self._usual.items()}

    def _observation(self, camera: int, picture: Picture, detection: Detection) -> Observation:
        view, contacts = picture.view, []
        if camera not in self._usual:
            self._usual[camera] = UsualFinger(view.finger_grey is not None, self._inherited.pop(camera, ()))
        usual = self._usual[camera]
        familiarity: float = usual.familiarity if self._penalties and not self._threshold else 0
        self._log_pressure, self._compares = usual.log_pressure, familiarity > 0
        look_up, (width, height) = view.places.item, view.size
        for row in detection.candidates.tolist():
            candidate = Candidate(*row)
            if candidate.fingertip > HOPELESS or candidate.palm > 0:
                x = _index(candidate.centre_px.real + 0.5, width)
                y = _index(candidate.centre_px.imag + 0.5, height)
                contacts.append(self._placed(candidate, x, y, look_up(int(y * width + x))))
        usual.learn(contacts, picture.t)
        contacts = without_duplicates(contacts, self._finger_mm) if len(contacts) > 1 else contacts
        return Observation(
            camera, picture.t, contacts, detection.grid, familiarity, usual.spread, usual.height
        )

    def _placed(self, candidate: Candidate, x: float, y: float, place: Any) -> Contact:
        """`place` is what the view knows of the pixel (x, y). The rest of the way is a straight line."""
        place_mm: complex
        across_mm: complex
        down_mm: complex
        log_pressure: float
        place_mm, across_mm, down_mm, trust, on_surface, log_pressure = place
        place_mm += (candidate.centre_px.real - x) * across_mm + (candidate.centre_px.imag - y) * down_mm
        log_ratio = candidate.log_pressure - log_pressure - self._log_pressure if self._compares else 0.0
        score = self._score(candidate, log_ratio) if on_surface else -math.inf
        off_px = candidate.peak_px - candidate.centre_px
        peak_mm = place_mm + off_px.real * across_mm + off_px.imag * down_mm
        return Contact(candidate, place_mm, peak_mm, peak_mm, trust, score, log_ratio)

    def _score(self, candidate: Candidate, log_ratio: float) -> float:
        if candidate.strength < KEEP_SHARE * self._threshold:
            return HOPELESS
        if not self._compares:
            return candidate.shape
        steps = _index((self._brightest - log_ratio) / CURVE_STEP, len(self._penalties))
        return candidate.fingertip + self._penalties[int(steps)]


def _index(place: float, count: float) -> float:
    """Round down to one of this many indices. As a float, it stays a C number when compiled."""
    return min(max(place, 0.0), count - 1) // 1

"""The fourth stage: candidates in pixels in, scored contacts in surface millimetres out."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from tracker.config import KEEP_SHARE, Config
from tracker.data.conditions import Condition
from tracker.data.fingers import Candidate, Contact, Observation, candidates_of
from tracker.data.pictures import Decoded, Detection, Picture
from tracker.geometry.view import ON_SURFACE, PLACE, STEP_ACROSS, STEP_DOWN, TRUST, USUAL_LOG_PRESSURE
from tracker.support.statistics import median
from tracker.touches.duplicates import without_duplicates
from tracker.touches.scores import FAINTEST, HOPELESS
from tracker.touches.usual_finger import Cells, UsualFinger, guessed_cells
from tracker.types import Array

SHADOW_SHARE = 0.2  # of the light: the strength of a dark fingertip, until one was seen. From real clips
CURVE_STEP = 0.02  # in logs of brightness


class Locator:
    """Corrects lens and perspective, and weighs each candidate against the rig's usual finger."""

    def __init__(
        self, config: Config, brightness: Array | None, usual_fingers: Mapping[int, Cells] = {}
    ) -> None:
        """`brightness` is the scorer's curve. With none, a candidate's shape alone counts."""
        self._inherited = dict(usual_fingers)
        self._usual: dict[int, UsualFinger] = {}
        self.retune(config, ())
        self._penalties: list[float] = []  # for each step by which a candidate is dimmer than the brightest
        if brightness is not None:
            self._brightest = float(brightness[0, -1])
            self._penalties = np.interp(
                np.arange(self._brightest, brightness[0, 0], -CURVE_STEP), *brightness
            ).tolist()

    def retune(self, config: Config, cameras: Iterable[int]) -> None:
        """To these cameras, a finger may look different from now on."""
        self._finger_mm, self._threshold = config.detection.finger_mm, config.detection.threshold or 0
        self._is_dark = config.detection.polarity == "dark"
        for camera in cameras:
            self._usual.pop(camera, None)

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
            cells, is_calibrated = self._inherited.pop(camera, []), view.finger_grey is not None
            if self._is_dark and not (cells or is_calibrated):
                cells = guessed_cells(SHADOW_SHARE * max(median(picture.grey), 1))
            self._usual[camera] = UsualFinger(is_calibrated, cells)
        usual = self._usual[camera]
        familiarity: float = usual.familiarity if self._penalties and not self._threshold else 0
        self._log_pressure, self._compares = usual.log_pressure, familiarity > 0
        if detection.table:
            self._places: Any = view.places.data
            for candidate in candidates_of(detection.table):
                if candidate.fingertip > HOPELESS or candidate.palm > 0:
                    contacts.append(self._placed(candidate))
        usual.learn(contacts, picture.t)
        contacts = without_duplicates(contacts, self._finger_mm) if len(contacts) > 1 else contacts
        usually = familiarity, usual.spread, usual.height
        return Observation(camera, picture.t, contacts, detection.grid, *usually, detection.lasting)

    def _placed(self, candidate: Candidate) -> Contact:
        """The view knows the place of the nearest pixel. The rest of the way is a straight line."""
        centre_px = candidate.centre_px
        self._x = x = _index(centre_px.real + 0.5, self._places.shape[1])
        self._y = y = _index(centre_px.imag + 0.5, self._places.shape[0])
        across_mm, down_mm = self._point(STEP_ACROSS), self._point(STEP_DOWN)
        place_mm = self._point(PLACE) + ((centre_px.real - x) * across_mm + (centre_px.imag - y) * down_mm)
        log_ratio = 0.0
        if self._compares:
            log_ratio = candidate.log_pressure - self._known(USUAL_LOG_PRESSURE) - self._log_pressure
        score = self._score(candidate, log_ratio) if self._known(ON_SURFACE) else -math.inf
        faint = log_ratio < FAINTEST or candidate.strength < self._threshold
        off_px = candidate.peak_px - candidate.centre_px
        peak_mm = place_mm + off_px.real * across_mm + off_px.imag * down_mm
        return Contact(candidate, place_mm, peak_mm, peak_mm, self._known(TRUST), score, log_ratio, faint)

    def _known(self, field: Any) -> float:
        """Return what the view knows of the pixel in hand."""
        value: float = self._places[self._y, self._x, field]
        return value

    def _point(self, field: Any) -> complex:
        return self._known(field) + self._known(field + 1) * 1j

    def _score(self, candidate: Candidate, log_ratio: float) -> float:
        if candidate.strength < KEEP_SHARE * self._threshold:
            return HOPELESS
        if not self._compares:
            return candidate.shape
        steps = _index((self._brightest - log_ratio) / CURVE_STEP, len(self._penalties))
        penalty: float = self._penalties[steps]
        return candidate.fingertip + penalty


def _index(place: float, count: float) -> Any:
    """Round down to one of this many indices."""
    return int(min(max(place, 0.0), count - 1))

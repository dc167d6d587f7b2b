"""The second stage: candidates in pixels in, scored contacts in surface millimetres out."""

import math
from collections.abc import Sequence

import numpy as np

from tracker.config import KEEP_SHARE
from tracker.geometry.rig import Rig
from tracker.touches.usual_finger import UsualFinger
from tracker.types import CONTACT, Array, Detection, Observation

KEEP = -3.0  # log odds: a touch lasts while its score stays above this

TWIN_FINGERS = 0.6  # two peaks that are pulled this near are one contact
TWIN_WIDTHS = 0.5  # and so are two within this share of its width


class Locator:
    """Corrects lens and perspective, and weighs each candidate against the rig's usual finger."""

    def __init__(self, rig: Rig, brightness: Array | None) -> None:
        """`brightness` is the scorer's curve. With none, a candidate's shape alone counts."""
        self._rig, self._brightness, self._detection = rig, brightness, rig.config.detection
        self._usual: dict[int, UsualFinger] = {}

    def locate(self, detections: Sequence[Detection]) -> list[Observation]:
        return [Observation(each.camera, each.t, self._contacts(each), each.glow) for each in detections]

    def _contacts(self, detection: Detection) -> Array:
        candidates, view = detection.candidates, self._rig.views[detection.camera]
        contacts = np.empty(len(candidates), CONTACT)
        if not len(candidates):
            return contacts
        if not (usual := self._usual.get(detection.camera)):
            usual = self._usual[detection.camera] = UsualFinger(view.finger_grey)
        pixels, contacts["centre_mm"] = view.place(candidates["centre_px"])
        contacts["candidate"], contacts["trust"] = candidates, view.trust.take(pixels)
        usual.learn(contacts, detection.t)
        contacts["score"] = np.where(
            view.on_surface.take(pixels), self._score(candidates, usual.at(pixels)), -math.inf
        )
        return self._without_twins(contacts)

    def _score(self, candidates: Array, usual: Array | float | None) -> Array:
        if threshold := self._detection.threshold:
            most = np.interp(
                candidates["strength"] / threshold, (KEEP_SHARE, 1, 1.001), (KEEP, 0, 99), left=-99
            )
            return np.asarray(np.minimum(candidates["shape"], most))
        if usual is None or self._brightness is None:
            return np.asarray(candidates["shape"])
        return np.asarray(
            candidates["likeness"] + np.interp(candidates["firmness"] - usual, *self._brightness)
        )

    def _without_twins(self, contacts: Array) -> Array:
        """A broad contact has several peaks, each of which has been pulled to its middle."""
        likely = (contacts["score"] > KEEP).nonzero()[0]
        if len(likely) < 2:
            return contacts
        centres, candidates = contacts["centre_mm"][likely], contacts["candidate"]
        widths = np.sqrt(8 * abs(candidates["spread"] - abs(candidates["stretch"]))[likely])
        reach_mm = np.maximum(TWIN_WIDTHS * widths, TWIN_FINGERS) * self._detection.finger_mm
        near = abs(centres[:, None] - centres) < reach_mm[:, None]
        if np.count_nonzero(near) == len(likely):
            return contacts
        scores = contacts["score"][likely]
        weights = near * (candidates["strength"][likely] ** 2 / (1 + np.exp(-scores)))
        contacts["centre_mm"][likely] = weights @ centres / weights.sum(axis=1)
        best = np.where(near | near.T, scores, -math.inf).argmax(axis=1)
        return np.delete(contacts, likely[best != np.arange(len(likely))])

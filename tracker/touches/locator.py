"""The second stage: candidates in pixels in, scored contacts in surface millimetres out."""

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter

import numpy as np

from tracker.config import KEEP_SHARE
from tracker.geometry.rig import Rig
from tracker.touches.usual_finger import UsualFinger
from tracker.types import Array, Candidate, Contact, Detection, Observation

# Levels of the score, in log odds.
KEEP = -3.0  # a touch lasts while it stays above this
HOPELESS = -8.0  # below this, a candidate is not even shown
UNPROVEN = 1.0  # what it loses while the rig's usual finger is unknown

CURVE_STEP = 0.02  # in logs of brightness
TWIN_FINGERS = 0.6  # two peaks that are pulled this near are one contact
TWIN_WIDTHS = 0.5  # and so are two within this share of its width
WIDEST_FINGERS = 3  # no contact that is followed is wider


class Locator:
    """Corrects lens and perspective, and weighs each candidate against the rig's usual finger."""

    def __init__(self, rig: Rig, brightness: Array | None) -> None:
        """`brightness` is the scorer's curve. With none, a candidate's shape alone counts."""
        self._rig, self._detection = rig, rig.config.detection
        self._usual: dict[int, UsualFinger] = defaultdict(UsualFinger)
        self._penalties: list[float] = []  # for each step by which a candidate is dimmer than the brightest
        if brightness is not None:
            self._brightest = float(brightness[0, -1])
            self._penalties = np.interp(
                np.arange(self._brightest, brightness[0, 0], -CURVE_STEP), *brightness
            ).tolist()

    def locate(self, detections: Sequence[Detection]) -> list[Observation]:
        return [Observation(each.camera, each.t, self._contacts(each), each.glow) for each in detections]

    def _contacts(self, detection: Detection) -> list[Contact]:
        view, usual, contacts = self._rig.views[detection.camera], self._usual[detection.camera], []
        for candidate in map(Candidate._make, detection.candidates.tolist()):
            if candidate.likeness > HOPELESS or candidate.palm > 0:
                centre_mm, trust, on_surface, firmness = view.place(candidate.centre_px)
                score = self._score(candidate, usual.firmness if view.finger_grey is None else firmness)
                contacts.append(Contact(candidate, centre_mm, trust, score if on_surface else -math.inf))
        if view.finger_grey is None:
            usual.learn(contacts, detection.t)
        return self._without_twins(contacts) if len(contacts) > 1 else contacts

    def _score(self, candidate: Candidate, usual: float | None) -> float:
        if threshold := self._detection.threshold:
            lack = (1 - candidate.strength / threshold) / (1 - KEEP_SHARE)
            return candidate.shape if lack <= 0 else min(candidate.shape, KEEP * lack)
        if not self._penalties:
            return candidate.shape
        if usual is None:
            return candidate.shape - UNPROVEN
        steps = int((self._brightest - candidate.firmness + usual) / CURVE_STEP)
        return candidate.likeness + self._penalties[min(max(steps, 0), len(self._penalties) - 1)]

    def _without_twins(self, contacts: list[Contact]) -> list[Contact]:
        """A broad contact has several peaks, each of which has been pulled to its middle."""
        groups: list[list[Contact]] = []  # from left to right
        lefts: list[float] = []
        finger_mm = self._detection.finger_mm
        farthest_mm = TWIN_WIDTHS * WIDEST_FINGERS * finger_mm
        for contact in sorted(contacts, key=attrgetter("score"), reverse=True):
            centre_mm = contact.centre_mm
            x_mm = centre_mm.real
            near = groups[bisect(lefts, x_mm - farthest_mm) : bisect(lefts, x_mm + farthest_mm)]
            for group in near if contact.score > KEEP else ():
                if (apart_mm := abs(group[0].centre_mm - centre_mm)) < farthest_mm:
                    width = max(_width(contact.candidate), _width(group[0].candidate))
                    if apart_mm < max(TWIN_WIDTHS * width, TWIN_FINGERS) * finger_mm:
                        group.append(contact)
                        break
            else:
                groups.insert(place := bisect(lefts, x_mm), [contact])
                lefts.insert(place, x_mm)
        return [_joined(group) if len(group) > 1 else group[0] for group in groups]


def _width(candidate: Candidate) -> float:
    return math.sqrt(8 * candidate.spread)


def _joined(twins: list[Contact]) -> Contact:
    weights = [each.candidate.strength**2 / (1 + math.exp(-each.score)) for each in twins]
    centre_mm = sum(weight * each.centre_mm for weight, each in zip(weights, twins, strict=True))
    return twins[0]._replace(centre_mm=centre_mm / sum(weights))

"""The second stage: candidates in pixels in, contacts in surface millimetres out."""

import math
from collections.abc import Sequence

from tracker.geometry.rig import Rig
from tracker.types import Contact, Detection, Flaw, Observation

CORE_SHARE = 0.8  # of a finger's width responds at half height or more
SIZES = (0.35, 2.0)  # the range of a tip's core, over that of a usual finger
LONGEST = 3.5  # times its width
HAND_MM = 150
HOVER_SHARE = 0.2  # a tip this much fainter than another of the same hand is in the air


class Locator:
    """Corrects lens and perspective, and judges what only millimetres can tell."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._cores_mm = {index: mount.core_mm for index, mount in enumerate(rig.mounts)}

    def locate(self, detections: Sequence[Detection]) -> list[Observation]:
        return [Observation(each.camera, each.t, self._contacts(each), each.glow) for each in detections]

    def _contacts(self, detection: Detection) -> list[Contact]:
        view, contacts = self._rig.views[detection.camera], []
        core_mm = self._cores_mm.get(detection.camera) or CORE_SHARE * self._rig.config.detection.finger_mm
        placed = [(each, view.point_mm(each.centre_px)) for each in detection.candidates]
        for candidate, centre_mm in placed:
            pitch_mm, flaw = view.pitch_mm.item(candidate.peak_px), candidate.flaw
            if flaw in (None, Flaw.SCENERY):
                if any(
                    candidate.strength < HOVER_SHARE * other.strength and abs(other_mm - centre_mm) < HAND_MM
                    for other, other_mm in placed
                ):
                    flaw = Flaw.FAINT
                elif not view.on_surface(centre_mm):
                    flaw = Flaw.OUTSIDE
            flaw = flaw or _size_flaw(candidate.width_px * pitch_mm, candidate.length_px * pitch_mm, core_mm)
            flaw = flaw or (Flaw.UNSETTLED if detection.glow.unsettled else None)
            contacts.append(Contact(candidate, centre_mm, view.trust.item(candidate.peak_px), flaw))
        return contacts


def _size_flaw(width_mm: float, length_mm: float, usual_mm: float) -> Flaw | None:
    size = math.sqrt(width_mm * length_mm) / usual_mm
    if size < SIZES[0]:
        return Flaw.SMALL
    if size > SIZES[1]:
        return Flaw.LARGE
    return Flaw.STREAK if length_mm > LONGEST * width_mm else None

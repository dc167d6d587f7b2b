"""The stage for printed tags. They become objects, and nothing that is printed becomes a finger."""

from collections.abc import Sequence

import numpy as np

from tracker.data.conditions import Condition
from tracker.data.feedback import Followed, KeepOut
from tracker.data.fingers import Observation
from tracker.data.objects import ObjectTrack
from tracker.data.pictures import Decoded
from tracker.geometry.rig import Rig
from tracker.markers.codes import reader_for
from tracker.markers.follower import PrintFollower
from tracker.markers.patches import Rectifiers
from tracker.markers.scout import Scout
from tracker.markers.screen import Screen
from tracker.types import Array


class Tags:
    """Follows the prints that it knows, takes the touches on them away, and has new ones looked for."""

    def __init__(self, rig: Rig, next_id: int) -> None:
        self._rectifiers = Rectifiers()
        self._follower = PrintFollower(self._rectifiers, next_id)
        self._screen = Screen()
        self._scout: Scout | None = None
        self._settings: object = None
        self.retune(rig)

    @property
    def next_id(self) -> int:
        return self._follower.next_id

    def retune(self, rig: Rig) -> None:
        """Only another kind of tag, or a first calibration, ends the objects."""
        if (settings := (markers := rig.config.markers, bool(rig.mounts))) != self._settings:
            self._settings, self._scout = settings, Scout(markers, bool(rig.mounts)) if markers else None
            self._follower.cancel_all()
            self._follower.tolerance = reader_for(markers.family).family.tolerance if markers else 0

    def follow(
        self,
        decoded: Decoded,
        conditions: Sequence[Condition],
        observations: Sequence[Observation],
        fingers: Followed,
    ) -> tuple[Followed, list[ObjectTrack]]:
        """Return the fingers that are on no print, and the objects."""
        if scout := self._scout:
            pictures = {n: each for n, each in decoded.pictures.items() if not conditions[n].is_silenced}
            self._rectifiers.keep_up_with(decoded.pictures)
            self._follower.follow(pictures, conditions, decoded.now)
            if pictures:
                self._follower.admit(scout.findings(decoded.now), pictures, decoded.now)
                scout.send_out(pictures, self._rectifiers, self._follower.prints, decoded.now)
        fingers = self._screen.screened(
            fingers, prints := self._follower.prints, decoded.pictures, observations
        )
        if prints:
            outlines_mm = np.array([each.outline_mm() for each in prints], np.complex64)
            fingers = fingers._replace(
                keep_out={n: self._keep_out(n, each, outlines_mm) for n, each in fingers.keep_out.items()}
            )
        return fingers, self._follower.tracks()

    def cancel_all(self) -> list[ObjectTrack]:
        self._follower.cancel_all()
        self._screen.clear()
        return self._follower.tracks()

    def _keep_out(self, camera: int, of_fingers: KeepOut, outlines_mm: Array) -> KeepOut:
        """The prints must make no candidates, and must not sink into the background."""
        tags_px = self._rectifiers[camera].in_picture(outlines_mm)
        return of_fingers._replace(tags_px=tags_px) if len(tags_px) else of_fingers

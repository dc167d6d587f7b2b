"""The stage for printed tags. They become objects, and nothing that is printed becomes a finger."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from tracker.data.conditions import Condition
from tracker.data.decisions import Decision, Phase
from tracker.data.feedback import Followed, KeepOut
from tracker.data.fingers import Observation, Track, Verdict
from tracker.data.objects import ObjectTrack
from tracker.data.pictures import Decoded, Picture
from tracker.geometry.rig import Rig
from tracker.markers.codes import reader_for
from tracker.markers.follower import PrintFollower
from tracker.markers.patches import Rectifiers
from tracker.markers.printed import is_printed
from tracker.markers.scout import Scout
from tracker.types import Array

ON_A_TAG = Decision(Phase.PALM, "part of a printed tag")


class Tags:
    """Follows the prints that it knows, takes the touches on them away, and has new ones looked for."""

    def __init__(self, rig: Rig, next_id: int) -> None:
        self._rectifiers = Rectifiers()
        self._follower = PrintFollower(self._rectifiers, next_id)
        self._withheld: set[int] = set()  # the ids of touches that are part of a print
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
        printed = self._printed(fingers, decoded.pictures, observations)
        if printed or self._follower.prints or self._withheld:
            fingers = self._screened(fingers, printed)
        return fingers, self._follower.tracks()

    def cancel_all(self) -> list[ObjectTrack]:
        self._follower.cancel_all()
        self._withheld.clear()
        return self._follower.tracks()

    def _screened(self, fingers: Followed, printed: set[int]) -> Followed:
        """A touch that lands on a print is withheld, and one that turns out to be on one is cancelled."""
        tracks, printed = [], printed | self._covered(fingers.tracks)
        for track in fingers.tracks:
            if track.id not in self._withheld and track.id not in printed:
                tracks.append(track)
                continue
            if track.id not in self._withheld and track.state != "down":
                tracks.append(replace(track, state="up", cancelled=True))
            (self._withheld.discard if track.state == "up" else self._withheld.add)(track.id)
        verdicts = fingers.verdicts
        if self._withheld:
            verdicts = {camera: list(map(self._explained, own)) for camera, own in verdicts.items()}
        outlines_mm = np.array([each.outline_mm() for each in self._follower.prints], np.complex64)
        keep_out = {n: self._keep_out(n, each, outlines_mm) for n, each in fingers.keep_out.items()}
        return Followed(tracks, verdicts, keep_out)

    def _explained(self, verdict: Verdict) -> Verdict:
        return replace(verdict, decision=ON_A_TAG, id=0) if verdict.id in self._withheld else verdict

    def _keep_out(self, camera: int, of_fingers: KeepOut, places_mm: Array) -> KeepOut:
        """The prints must make no candidates, and must not sink into the background."""
        tags_px = self._rectifiers[camera].in_picture(places_mm) if len(places_mm) else places_mm
        return of_fingers._replace(tags_px=tags_px) if len(tags_px) else of_fingers

    def _covered(self, tracks: Sequence[Track]) -> set[int]:
        prints = self._follower.prints
        apart_mm = np.subtract.outer(
            [each.position_mm for each in tracks], [each.guess.centre_mm for each in prints]
        )
        near = np.argwhere(abs(apart_mm) < [2 * each.size_mm for each in prints]).tolist()
        return {tracks[row].id for row, column in near if prints[column].covers(tracks[row].position_mm)}

    def _printed(
        self, fingers: Followed, pictures: Mapping[int, Picture], observations: Sequence[Observation]
    ) -> set[int]:
        """Return the touches that have just landed on a print that is not followed."""
        landed = {
            track.id
            for track in fingers.tracks
            if track.state == "down"
            and not any(each.is_near(track.position_mm) for each in self._follower.prints)
        }
        return {
            each.id
            for one in (observations if landed else ())
            for each in fingers.verdicts[one.camera]
            if each.id in landed
            and each.seen
            and is_printed(pictures[one.camera], each.contact.candidate, one.lasting)
        }

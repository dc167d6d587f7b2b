"""The stage for printed tags. They become objects, and nothing on them becomes a finger.

With no `[markers]` it searches only where a finger lands among many edges, and reports nothing.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from tracker.config import Config
from tracker.data.conditions import Condition
from tracker.data.decisions import Decision, Phase
from tracker.data.feedback import Followed, KeepOut
from tracker.data.fingers import Observation, Track, Verdict
from tracker.data.objects import ObjectTrack
from tracker.data.pictures import Decoded, Picture
from tracker.markers.finder import Finder
from tracker.markers.follower import PrintFollower
from tracker.markers.lookout import LOOK_S, Lookout, is_among_edges
from tracker.markers.prints import corners
from tracker.markers.rectifier import Rectifiers

SEARCHED_MM = 25  # a search around one landing finger does for another that is this near
ON_A_TAG = Decision(Phase.PALM, "part of a printed tag")


class Tags:
    """Follows the prints that it knows, takes the touches on them away, and looks for new ones."""

    def __init__(self, config: Config, next_id: int) -> None:
        self._settings, self._finger_mm = config.markers, config.detection.finger_mm
        self._rectifiers = Rectifiers()
        self._finder = Finder(config.markers, self._rectifiers)
        self._follower = PrintFollower(config.markers, self._rectifiers, next_id)
        self._lookouts: dict[int, Lookout] = {}
        self._pictures: Mapping[int, Picture] = {}
        self._withheld: set[int] = set()  # the ids of touches that are part of a print
        self._now = self._verified_at = 0.0

    @property
    def next_id(self) -> int:
        return self._follower.next_id

    def retune(self, config: Config) -> None:
        """Only another kind of tag ends the objects."""
        self._finger_mm = config.detection.finger_mm
        if config.markers != self._settings:
            self._settings, self._finder = config.markers, Finder(config.markers, self._rectifiers)
            self._follower.cancel_all()
            self._follower.size_mm, self._lookouts = config.markers and config.markers.size_mm, {}

    def follow(
        self,
        decoded: Decoded,
        conditions: Sequence[Condition],
        observations: Sequence[Observation],
        fingers: Followed,
    ) -> tuple[Followed, list[ObjectTrack]]:
        """Return the fingers that are on no print, and the objects."""
        landed = [each for each in fingers.tracks if each.state == "down"]
        if not (self._settings or self._follower.prints or self._withheld or landed):
            return fingers, self._follower.tracks()
        self._pictures = {n: each for n, each in decoded.pictures.items() if not conditions[n].is_silenced}
        self._now = decoded.now
        self._rectifiers.keep_up_with(decoded.pictures)
        if self._follower.prints:
            self._follower.follow(self._pictures, conditions, decoded.now)
        searched_mm: list[complex] = []
        for track in landed:
            self._search_under(track.position_mm, observations, searched_mm)
        if self._follower.prints or self._withheld:
            fingers = self._screened(fingers)
        objects = self._follower.tracks()
        if self._settings and self._pictures:
            self._search(self._settings.size_mm, fingers.tracks)
        return fingers, objects

    def cancel_all(self) -> list[ObjectTrack]:
        self._follower.cancel_all()
        self._withheld.clear()
        return self._follower.tracks()

    def _screened(self, fingers: Followed) -> Followed:
        """A touch that lands on a print is withheld, and one that turns out to be on one is cancelled."""
        tracks = []
        for track in fingers.tracks:
            if track.id not in self._withheld and not self._is_covered(track.position_mm):
                tracks.append(track)
                continue
            if track.id not in self._withheld and track.state != "down":
                tracks.append(replace(track, state="up", cancelled=True))
            (self._withheld.discard if track.state == "up" else self._withheld.add)(track.id)
        verdicts = {camera: list(map(self._explained, own)) for camera, own in fingers.verdicts.items()}
        keep_out = {camera: self._keep_out(camera, each) for camera, each in fingers.keep_out.items()}
        return Followed(tracks, verdicts, keep_out)

    def _explained(self, verdict: Verdict) -> Verdict:
        return replace(verdict, decision=ON_A_TAG, id=0) if verdict.id in self._withheld else verdict

    def _keep_out(self, camera: int, of_fingers: KeepOut) -> KeepOut:
        """The prints must make no candidates, and must not sink into the background."""
        places_mm = np.array([each.outline_mm() for each in self._follower.prints], np.complex64)
        tags_px = self._rectifiers[camera].in_picture(places_mm) if len(places_mm) else places_mm
        return of_fingers._replace(tags_px=tags_px) if len(tags_px) else of_fingers

    def _search(self, size_mm: float, tracks: Sequence[Track]) -> None:
        """Look for new tags in at most one place. What it finds counts from the next frame set."""
        tags = [each for each in self._follower.prints if each.marker is not None]
        if (doubted := [each for each in tags if each.doubted]) and self._now - self._verified_at > LOOK_S:
            self._verified_at = self._now
            self._find_tags(doubted[round(self._now / LOOK_S) % len(doubted)].guess.centre_mm)
            return
        for camera, picture in self._pictures.items():
            if camera not in self._lookouts or self._lookouts[camera].view is not picture.view:
                self._lookouts[camera] = Lookout(picture, size_mm)
        camera = min(self._pictures, key=lambda each: self._lookouts[each].due)
        if (picture := self._pictures[camera]).t < (lookout := self._lookouts[camera]).due:
            return
        known_mm = [corners(each.position_mm, self._finger_mm) for each in tracks]
        known_mm += [each.outline_mm() for each in tags]
        known_px = self._rectifiers[camera].in_picture(np.array(known_mm)) if known_mm else ()
        place_mm = lookout.place_mm(picture, known_px)
        if place_mm is not None and self._find_tags(place_mm):
            lookout.due = picture.t  # several are often put down together

    def _search_under(
        self, place_mm: complex, observations: Sequence[Observation], searched_mm: list[complex]
    ) -> None:
        trusted = [one for one in observations if one.camera in self._pictures]
        seen = [(one.camera, each) for one in trusted for each in one.contacts]
        was_searched = any(abs(each - place_mm) < SEARCHED_MM for each in searched_mm)
        if not seen or was_searched or self._is_covered(place_mm):
            return
        camera, contact = min(seen, key=lambda each: abs(each[1].centre_mm - place_mm))
        if is_among_edges(self._pictures[camera], contact.candidate):
            searched_mm.append(place_mm)
            self._find_tags(place_mm)
            if not self._is_covered(place_mm):
                squares = self._finder.squares(self._pictures, place_mm, self._now)
                self._follower.admit(squares, self._pictures, self._now)

    def _find_tags(self, place_mm: complex) -> bool:
        known = [each for each in self._follower.prints if each.marker is not None and not each.doubted]
        found = self._finder.tags(self._pictures, place_mm, self._now, known)
        return self._follower.admit(found, self._pictures, self._now)

    def _is_covered(self, place_mm: complex) -> bool:
        return any(each.covers(place_mm) for each in self._follower.prints)

"""The stage for printed tags. They become objects, and nothing on them becomes a finger.

With no `[markers]` it searches only where a finger lands among many edges, and reports nothing.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from tracker.config import Config
from tracker.data.conditions import Condition
from tracker.data.feedback import KeepOut
from tracker.data.fingers import Observation, Track
from tracker.data.pictures import Decoded, Picture
from tracker.markers.finder import Finder
from tracker.markers.follower import PrintFollower
from tracker.markers.lookout import LOOK_S, Lookout, is_among_edges
from tracker.markers.prints import corners
from tracker.markers.rectifier import Rectifiers

SEARCHED_MM = 25  # a search around one landing finger does for another that is this near


class Tags:
    """Call `follow` first for each frame set. Its pictures must last until `search` is done."""

    def __init__(self, config: Config, next_id: int) -> None:
        self._settings, self._finger_mm = config.markers, config.detection.finger_mm
        self._rectifiers = Rectifiers()
        self._finder = Finder(config.markers, self._rectifiers)
        self.follower = PrintFollower(config.markers, self._rectifiers, next_id)
        self._lookouts: dict[int, Lookout] = {}
        self._pictures: Mapping[int, Picture] = {}
        self._withheld: set[int] = set()  # the ids of touches that are part of a print
        self._now = self._verified_at = 0.0

    def retune(self, config: Config) -> None:
        """Only another kind of tag ends the objects."""
        self._finger_mm = config.detection.finger_mm
        if config.markers != self._settings:
            self._settings, self._finder = config.markers, Finder(config.markers, self._rectifiers)
            self.follower.cancel_all()
            self.follower.size_mm = config.markers and config.markers.size_mm
            self._lookouts.clear()

    def follow(self, decoded: Decoded, conditions: Sequence[Condition]) -> None:
        self._pictures = {n: each for n, each in decoded.pictures.items() if not conditions[n].is_silenced}
        self._now = decoded.now
        self._rectifiers.keep_up_with(decoded.pictures)
        if self.follower.prints:
            self.follower.follow(self._pictures, conditions, decoded.now)

    def screen(self, tracks: list[Track], observations: Sequence[Observation]) -> list[Track]:
        """A touch that lands on a print is withheld, and one that turns out to be on one is cancelled."""
        searched_mm: list[complex] = []
        for track in tracks:
            if track.state == "down":
                self._search_under(track, observations, searched_mm)
        if not (self.follower.prints or self._withheld):
            return tracks
        fingers = []
        for track in tracks:
            if track.id not in self._withheld and not self._is_covered(track.position_mm):
                fingers.append(track)
                continue
            if track.id not in self._withheld and track.state != "down":
                fingers.append(replace(track, state="up", cancelled=True))
            (self._withheld.discard if track.state == "up" else self._withheld.add)(track.id)
        return fingers

    def keep_out(self, keep_out: dict[int, KeepOut]) -> dict[int, KeepOut]:
        """Add the prints, which must make no candidates, and must not sink into the backgrounds."""
        if not self.follower.prints:
            return keep_out
        places_mm = np.array([each.outline_mm() for each in self.follower.prints], np.complex64)
        tags_px = {camera: self._rectifiers[camera].in_picture(places_mm) for camera in keep_out}
        return {
            n: each._replace(tags_px=tags_px[n]) if len(tags_px[n]) else each for n, each in keep_out.items()
        }

    def search(self, tracks: Sequence[Track]) -> None:
        """Look for new tags in at most one place. What it finds counts from the next frame set."""
        if not (self._settings and self._pictures):
            return
        doubted = [each for each in self.follower.prints if each.doubted and each.marker is not None]
        if doubted and self._now - self._verified_at > LOOK_S:
            self._verified_at = self._now
            self._find_tags(doubted[round(self._now / LOOK_S) % len(doubted)].guess.centre_mm)
            return
        for camera, picture in self._pictures.items():
            if camera not in self._lookouts or self._lookouts[camera].view is not picture.view:
                self._lookouts[camera] = Lookout(picture, self._settings.size_mm)
        camera = min(self._pictures, key=lambda each: self._lookouts[each].due)
        if (picture := self._pictures[camera]).t < (lookout := self._lookouts[camera]).due:
            return
        known_mm = [corners(each.position_mm, self._finger_mm) for each in tracks]
        known_mm += [each.outline_mm() for each in self.follower.prints if each.marker is not None]
        known_px = self._rectifiers[camera].in_picture(np.array(known_mm)) if known_mm else ()
        place_mm = lookout.place_mm(picture, known_px)
        if place_mm is not None and self._find_tags(place_mm):
            lookout.due = picture.t  # several are often put down together

    def cancel_all(self) -> None:
        self.follower.cancel_all()
        self._withheld.clear()

    def _find_tags(self, place_mm: complex) -> bool:
        known = [each for each in self.follower.prints if each.marker is not None and not each.doubted]
        found = self._finder.tags(self._pictures, place_mm, self._now, known)
        return self.follower.admit(found, self._pictures, self._now)

    def _search_under(
        self, track: Track, observations: Sequence[Observation], searched_mm: list[complex]
    ) -> None:
        place_mm = track.position_mm
        seen = [(each.camera, contact) for each in observations for contact in each.contacts]
        seen = [each for each in seen if each[0] in self._pictures]
        if (
            not seen
            or self._is_covered(place_mm)
            or any(abs(each - place_mm) < SEARCHED_MM for each in searched_mm)
        ):
            return
        camera, contact = min(seen, key=lambda each: abs(each[1].centre_mm - place_mm))
        if is_among_edges(self._pictures[camera], contact.candidate):
            searched_mm.append(place_mm)
            self._find_tags(place_mm)
            if not self._is_covered(place_mm):
                self.follower.admit(
                    self._finder.squares(self._pictures, place_mm, self._now), self._pictures, self._now
                )

    def _is_covered(self, place_mm: complex) -> bool:
        return any(each.covers(place_mm) for each in self.follower.prints)

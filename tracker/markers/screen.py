"""Nothing that is printed becomes a finger."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from tracker.data.decisions import Decision, Phase
from tracker.data.feedback import Followed
from tracker.data.fingers import Observation, Track, Verdict
from tracker.data.pictures import Picture
from tracker.markers.printed import is_printed
from tracker.markers.prints import Print

ON_A_TAG = Decision(Phase.PALM, "part of a printed tag")
CELLS_APART_MM = 30  # the light cells of a tag of the usual size


class Screen:
    """A touch that lands on a print is withheld, and one that turns out to be on one is cancelled."""

    def __init__(self) -> None:
        self._withheld: set[int] = set()
        self._printed: set[int] = set()  # of those, the ones that showed a print that is not followed

    def clear(self) -> None:
        self._withheld.clear()
        self._printed.clear()

    def screened(
        self,
        fingers: Followed,
        prints: Sequence[Print],
        pictures: Mapping[int, Picture],
        observations: Sequence[Observation],
    ) -> Followed:
        if landed := {
            each.id for each in fingers.tracks if each.state == "down" and not _is_near(each, prints)
        }:
            self._printed |= {
                each.id
                for one in observations
                for each in fingers.verdicts[one.camera]
                if each.id in landed
                and each.seen
                and is_printed(pictures[one.camera], each.contact.candidate, one.lasting)
            }
        if not (prints or self._printed or self._withheld):
            return fingers
        tracks = self._sent(
            fingers.tracks,
            self._printed | _covered(fingers.tracks, prints) | self._beside(fingers.tracks, prints),
        )
        self._printed &= self._withheld
        if not self._withheld:
            return fingers._replace(tracks=tracks)
        return Followed(
            tracks,
            {n: list(map(self._explained, own)) for n, own in fingers.verdicts.items()},
            fingers.keep_out,
        )

    def _sent(self, tracks: Sequence[Track], on_prints: set[int]) -> list[Track]:
        sent = []
        for track in tracks:
            if track.id not in self._withheld and track.id not in on_prints:
                sent.append(track)
                continue
            if track.id not in self._withheld and track.state != "down":
                sent.append(replace(track, state="up", cancelled=True))
            (self._withheld.discard if track.state == "up" else self._withheld.add)(track.id)
        return sent

    def _beside(self, tracks: Sequence[Track], prints: Sequence[Print]) -> set[int]:
        """A print that is not followed makes several touches, and not each of them shows it."""
        spots_mm = [each.position_mm for each in tracks if each.id in self._printed]
        near = (each for each in tracks for at in spots_mm if abs(each.position_mm - at) < CELLS_APART_MM)
        return {each.id for each in near if not _is_near(each, prints)}

    def _explained(self, verdict: Verdict) -> Verdict:
        return replace(verdict, decision=ON_A_TAG, id=0) if verdict.id in self._withheld else verdict


def _is_near(track: Track, prints: Sequence[Print]) -> bool:
    """There the tag's own outline tells, and a finger may be close to it."""
    return any(each.is_near(track.position_mm) for each in prints)


def _covered(tracks: Sequence[Track], prints: Sequence[Print]) -> set[int]:
    apart_mm = np.subtract.outer(
        [each.position_mm for each in tracks], [each.guess.centre_mm for each in prints]
    )
    near = np.argwhere(abs(apart_mm) < [2 * each.size_mm for each in prints]).tolist()
    return {tracks[row].id for row, column in near if prints[column].covers(tracks[row].position_mm)}

"""The life of each print: found, followed from camera to camera, and lifted or cancelled."""

import logging
from collections.abc import Iterable, Mapping, Sequence

from tracker.config import Markers
from tracker.data.conditions import CameraState, Condition
from tracker.data.objects import ObjectTrack
from tracker.data.pictures import Picture
from tracker.markers.fitter import Attempt, Fitter
from tracker.markers.prints import Print
from tracker.markers.rectifier import Rectifiers
from tracker.types import State

log = logging.getLogger(__name__)

LOST_S = 0.25  # unseen for this long, it was lifted. By then a camera that has stalled is known to have
WAIT_S = 0.05  # for the best camera's next frame, before another is asked
FASTEST_MM_S = 2000  # a tag that is found again within reach of this speed is the same
LOYALTY = 1.15  # another camera must see it so much better to take it over
MOST_PRINTS = 128  # as TUIO has room for

UNSEEING = CameraState.ABSENT, CameraState.BLIND


class PrintFollower:
    """Only those with a marker are objects."""

    def __init__(self, settings: Markers | None, rectifiers: Rectifiers, next_id: int) -> None:
        self.size_mm, self._rectifiers, self.next_id = settings and settings.size_mm, rectifiers, next_id
        self.prints: list[Print] = []
        self._ended: list[ObjectTrack] = []
        self._has_warned = False

    def follow(self, pictures: Mapping[int, Picture], conditions: Sequence[Condition], now: float) -> None:
        fitter, attempts = Fitter(self._rectifiers, pictures), []
        for each in self.prints:
            cameras = self._cameras_for(each)
            if now - each.t > WAIT_S:
                cameras = [camera for camera in cameras if camera in pictures]
            if cameras and cameras[0] in pictures:
                each.expect(pictures[cameras[0]].t)
                attempts.append(Attempt(each, cameras[0], each.guess))
        for lost in fitter.fit(attempts):
            self._recover(lost, fitter, pictures)
        for each in [each for each in self.prints if now - each.t > LOST_S]:
            last = conditions[each.camera]
            self._end(each, cancelled=last.state in UNSEEING or last.is_silenced)

    def admit(self, found: Iterable[Print], pictures: Mapping[int, Picture], now: float) -> bool:
        """Take in what a search found, if it bears a closer look. Return whether any was not known."""
        fitter, has_news = Fitter(self._rectifiers, pictures), False
        for new in found:
            rivals = [each for each in self.prints if each.overlaps(new.pose)]
            if any(new.marker in (None, each.marker) and not each.doubted for each in rivals):
                continue
            cameras = [camera for camera in self._cameras_for(new) if camera in pictures]
            is_full = len(self.prints) >= MOST_PRINTS
            if is_full or not cameras or fitter.fit([Attempt(new, cameras[0], new.pose)]):
                continue
            same = [each for each in self.prints if each.marker == new.marker and _may_be(each, new, now)]
            same.sort(key=lambda each: abs(each.guess.centre_mm - new.pose.centre_mm))
            if earlier := next(iter(same), None):
                earlier.take(new.pose, new.camera, new.t, new.contrast)
                earlier.doubted = False
            elif new.marker is None and rivals:
                continue
            else:
                self.prints.append(new)
                self._check_size(new)
            for each in rivals:
                if each is not earlier:
                    self._end(each, cancelled=False)
            has_news = True
        return has_news

    def tracks(self) -> list[ObjectTrack]:
        """Return what has become of the objects since the last call."""
        tracks, self._ended = self._ended, []
        for each in self.prints:
            if each.marker is not None:
                state: State = "move" if each.id else "down"
                if not each.id:
                    each.id, self.next_id = self.next_id, self.next_id + 1
                tracks.append(ObjectTrack(each.id, each.marker, state, *each.pose, each.t))
        return tracks

    def cancel_all(self) -> None:
        for each in list(self.prints):
            self._end(each, cancelled=True)

    def _cameras_for(self, one: Print) -> list[int]:
        """Return those that see it, the best first."""
        merits = {
            camera: each.merit(one.guess.centre_mm, one.size_mm) * (LOYALTY if camera == one.camera else 1)
            for camera, each in self._rectifiers.items()
        }
        return sorted(filter(merits.get, merits), key=merits.__getitem__, reverse=True)

    def _recover(self, lost: Print, fitter: Fitter, pictures: Mapping[int, Picture]) -> None:
        """It has set off, stopped dead, or is hidden from one camera. Its neighbours look much like it."""
        lost.doubted = True
        for camera in (each for each in self._cameras_for(lost) if each in pictures):
            pose = fitter.likeliest(camera, lost)
            is_free = not any(each.overlaps(pose) for each in self.prints if each is not lost)
            if is_free and not fitter.fit([Attempt(lost, camera, pose)]):
                return

    def _end(self, one: Print, cancelled: bool) -> None:
        self.prints.remove(one)
        if one.id and one.marker is not None:
            self._ended.append(ObjectTrack(one.id, one.marker, "up", *one.pose, one.t, cancelled))

    def _check_size(self, new: Print) -> None:
        if new.marker is not None and new.size_mm != self.size_mm and not self._has_warned:
            self._has_warned = True
            log.warning(
                "Tag %d measures %.0f mm, and markers.size_mm is %g. Correct that, or print it at 100 %%.",
                *(new.marker, new.size_mm, self.size_mm),
            )


def _may_be(known: Print, new: Print, now: float) -> bool:
    """One that is well followed elsewhere is another copy."""
    reach_mm = known.size_mm + FASTEST_MM_S * (now - known.t)
    return known.doubted and abs(known.guess.centre_mm - new.pose.centre_mm) < reach_mm

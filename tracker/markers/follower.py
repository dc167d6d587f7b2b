"""The life of each print: found, followed from camera to camera, and lifted or cancelled."""

from collections.abc import Iterable, Mapping, Sequence

from tracker.data.conditions import Condition
from tracker.data.objects import ObjectTrack
from tracker.data.pictures import Picture
from tracker.markers.fitter import Attempt, Fitter
from tracker.markers.patches import Rectifiers
from tracker.markers.prints import Print
from tracker.types import State

LOST_S = 0.25  # unseen for this long, it was lifted. By then a camera that has stalled is known to have
WAIT_S = 0.05  # for the best camera's next frame, before another is asked
FASTEST_MM_S = 2000  # a tag that is found again within reach of this speed is the same
LOYALTY = 1.15  # another camera must see it so much better to take it over
MOST_PRINTS = 128  # as TUIO has room for


class PrintFollower:
    """Each print is an object."""

    def __init__(self, rectifiers: Rectifiers, next_id: int) -> None:
        self._rectifiers, self.next_id, self.tolerance = rectifiers, next_id, 0
        self.prints: list[Print] = []
        self._waiting: list[Print] = []
        self._ended: list[ObjectTrack] = []

    def follow(self, pictures: Mapping[int, Picture], conditions: Sequence[Condition], now: float) -> None:
        fitter, attempts = Fitter(self._rectifiers, pictures, self.tolerance), []
        for each in self.prints:
            if each.is_missing or abs(each.guess.centre_mm - each.ranked_at_mm) > each.size_mm / 8:
                each.cameras, each.ranked_at_mm = self._cameras_for(each), each.guess.centre_mm
            cameras = each.cameras
            if now - each.t > WAIT_S:
                cameras = [camera for camera in cameras if camera in pictures]
            if cameras and cameras[0] in pictures:
                each.expect(pictures[cameras[0]].t)
                attempts.append(Attempt(each, cameras[0], each.guess))
        for lost in fitter.fit(attempts):
            self._recover(lost, fitter, pictures)
        for each in [each for each in self.prints if now - each.t > LOST_S]:
            self._end(each, cancelled=not conditions[each.camera].sees)

    def admit(self, found: Iterable[Print], pictures: Mapping[int, Picture], now: float) -> None:
        """Take in what a search read a moment ago, if it is still there. Its camera's next frame tells."""
        waiting, self._waiting = [*self._waiting, *found], []
        fitter = Fitter(self._rectifiers, pictures, self.tolerance)
        for new in waiting:
            if (camera := next((each for each in self._cameras_for(new) if each in pictures), None)) is None:
                self._waiting += [new] * (now - new.t < LOST_S)
            elif len(self.prints) < MOST_PRINTS and (
                fitter.finds(new, camera, new.pose)
                or fitter.finds(new, camera, fitter.likeliest(camera, new))
            ):
                self._enrol(new, now)

    def tracks(self) -> list[ObjectTrack]:
        """Return what has become of the objects since the last call."""
        tracks, self._ended = self._ended, []
        for each in self.prints:
            state: State = "move" if each.id else "down"
            if not each.id:
                each.id, self.next_id = self.next_id, self.next_id + 1
            tracks.append(ObjectTrack(each.id, each.marker, state, *each.pose, each.t))
        return tracks

    def cancel_all(self) -> None:
        self._waiting.clear()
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
            if is_free and fitter.finds(lost, camera, pose):
                return

    def _end(self, one: Print, cancelled: bool) -> None:
        self.prints.remove(one)
        if one.id:
            self._ended.append(ObjectTrack(one.id, one.marker, "up", *one.pose, one.t, cancelled))

    def _enrol(self, new: Print, now: float) -> None:
        """It is one that was lost, or else it takes the place of any other that seemed to lie there."""
        rivals = [each for each in self.prints if each.overlaps(new.pose)]
        same = [
            each
            for each in self.prints
            if each.marker == new.marker and (each in rivals or _may_be(each, new, now))
        ]
        if earlier := min(
            same, key=lambda each: abs(each.guess.centre_mm - new.pose.centre_mm), default=None
        ):
            earlier.take(new.pose, new.camera, new.t, new.contrast)
            earlier.doubted = False
        else:
            self.prints.append(new)
        for each in rivals:
            if each is not earlier:
                self._end(each, cancelled=False)


def _may_be(known: Print, new: Print, now: float) -> bool:
    """One that is well followed elsewhere is another copy."""
    reach_mm = known.size_mm + FASTEST_MM_S * (now - known.t)
    return known.doubted and abs(known.guess.centre_mm - new.pose.centre_mm) < reach_mm

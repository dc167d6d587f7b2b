"""Whether two cameras put a finger that both see in the same place. It needs no landmarks."""

import itertools
import statistics
from collections import defaultdict, deque

import cv2
import numpy as np

from tracker.data.feedback import Feedback
from tracker.data.fingers import Observation, Track
from tracker.data.pictures import Decoded
from tracker.geometry.rig import Rig
from tracker.geometry.view import View

SETTLED_S = 0.06  # after a finger lands, each camera has seen it
SLOW_MM_S = 60  # the cameras are not in step, so they differ on a faster one
REACH_MM = 60  # from a touch to each camera's contact
TRUSTED = 0.05  # with less, a contact is cut off by the picture's rim, or far from any target
TOUCHES = 7  # the median of this many is judged
AGREED_MM, AGREED_ERRORS = 4, 3  # cameras agree within this, and within this many of their held-out errors


class Overlap:
    """Measures each touch once."""

    def __init__(self) -> None:
        self._views: dict[int, View] = {}
        self._latest: dict[int, Observation] = {}
        self._due: dict[int, float] = {}  # by id
        self._apart_mm: dict[tuple[int, int], deque[float]] = defaultdict(lambda: deque(maxlen=TOUCHES))
        self.disagreeing: dict[tuple[int, int], float] = {}  # by pair of cameras, in millimetres

    def compare(self, rig: Rig, decoded: Decoded, feedback: Feedback) -> None:
        if self._due:
            self._views |= {camera: picture.view for camera, picture in decoded.pictures.items()}
            self._latest |= {each.camera: each for each in feedback.observations}
        for track in feedback.tracks:
            if track.state == "down":
                self._due[track.id] = track.t + SETTLED_S
            elif track.id in self._due:
                if track.state == "up":
                    del self._due[track.id]
                elif track.t >= self._due[track.id] and abs(track.velocity_mm_s) < SLOW_MM_S:
                    del self._due[track.id]
                    self._measure(rig, track)

    def forget(self, camera: int) -> None:
        self._latest.pop(camera, None)
        for pair in [each for each in self._apart_mm if camera in each]:
            del self._apart_mm[pair]
            self.disagreeing.pop(pair, None)

    def _measure(self, rig: Rig, track: Track) -> None:
        places = {each: self._nearest_mm(each, track) for each in sorted(self._latest.keys() & self._views)}
        for pair in itertools.combinations([camera for camera, place in places.items() if place], 2):
            (apart_mm := self._apart_mm[pair]).append(abs(places[pair[0]] - places[pair[1]]))
            errors_mm = [each.error_mm for camera in pair for each in rig.mounts[camera].samples]
            agreed_mm = max(AGREED_MM, AGREED_ERRORS * statistics.fmean(errors_mm or [0]))
            self.disagreeing.pop(pair, None)
            if len(apart_mm) == TOUCHES and statistics.median(apart_mm) > agreed_mm:
                self.disagreeing[pair] = statistics.median(apart_mm)

    def _nearest_mm(self, camera: int, track: Track) -> complex:
        """Return where this camera sees the finger, or 0 if it cannot."""
        observation, place_mm, view = self._latest[camera], track.position_mm, self._views[camera]
        near = [
            each
            for each in observation.contacts
            if each.score > 0 and abs(each.centre_mm - place_mm) < REACH_MM
        ]
        if not near or abs(observation.t - track.t) > 2 * SETTLED_S:
            return 0
        outline = view.coverage.view(float).astype(np.float32).reshape(-1, 2)
        covered = cv2.pointPolygonTest(
            outline, (place_mm.real / view.surface.width_mm, place_mm.imag / view.surface.height_mm), False
        )
        nearest = min(near, key=lambda each: abs(each.centre_mm - place_mm))
        return nearest.centre_mm if covered > 0 and nearest.trust > TRUSTED else 0

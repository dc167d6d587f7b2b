"""The third stage: contacts in, tracks out. It decides each one's life: down, move, and up or cancelled."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from tracker.geometry.rig import Rig
from tracker.touches.finger import Finger
from tracker.touches.flow import FlowCue
from tracker.touches.matching import is_covered, is_echo, match, share_fused
from tracker.types import FrameSet, KeepOut, Observation, State, Track

log = logging.getLogger(__name__)

LIFT_S = 0.025  # unseen for this long, and in more than one frame, is a lift
SILENCE_S = 0.2


class Follower:
    """Merges the cameras' contacts into fingers, and keeps their ids."""

    def __init__(self, rig: Rig, ids: Iterator[int]) -> None:
        self._rig, self._ids = rig, ids
        self._flow = FlowCue() if rig.config.tracking.optical_flow else None
        self._fingers: list[Finger] = []
        self._now = 0.0
        self.keep_out: dict[int, KeepOut] = {}  # for the cameras of the last frame set

    def follow(self, observations: Sequence[Observation], frame_set: FrameSet) -> list[Track]:
        self._now = max(self._now, *frame_set.times)
        for observation in observations:
            camera, shifts_mm = observation.camera, {}
            if self._flow and (frame := frame_set.frames[camera]) is not None:
                shifts_mm = self._flow.measure(camera, frame, self._rig.views[camera], self._fingers)
            self._see(observation, shifts_mm)
        stale = self._mark_stale()
        self.keep_out = {
            each.camera: KeepOut(_places_px(self._fingers, each.camera), _places_px(stale, each.camera))
            for each in observations
        }
        return self._step(self._now)

    def forget(self) -> None:
        self._fingers = []

    def _see(self, observation: Observation, shifts_mm: Mapping[int, complex]) -> None:
        """Take in one camera's contacts. `shifts_mm` is the measured motion of some fingers, by id."""
        fingers, (camera, t, contacts, _) = self._fingers, observation
        expected_mm = [finger.predict(t) for finger in fingers]
        if shifts_mm:
            for index, finger in enumerate(fingers):
                if finger.id in shifts_mm:
                    expected_mm[index] = finger.seen[camera][0].centre_mm + shifts_mm[finger.id]
        pairs = match(fingers, expected_mm, observation)
        found = {index: contacts[column] for index, column in pairs.items()}
        share_fused(fingers, expected_mm, found, camera)
        for index, finger in enumerate(fingers):
            if index in found:
                finger.sighted(camera, found[index], t)
            elif camera in finger.last_seen:
                finger.seen.pop(camera, None)
                finger.lost |= is_covered(finger, observation)
                finger.misses[camera] = finger.misses.get(camera, 0) + 1
        taken = set(pairs.values())
        for column, contact in enumerate(contacts):
            spare = column not in taken and not contact.flaw
            if spare and not any(is_echo(contact, observation, finger) for finger in fingers):
                fingers.append(Finger(camera, contact, t))

    def _mark_stale(self) -> list[Finger]:
        """Return those that have not stirred for too long. The next step cancels them."""
        since = self._now - self._rig.config.background.absorb_after_s
        found = [finger for finger in self._fingers if finger.seen and finger.rest_since <= since]
        for finger in found:
            finger.stale = True
            log.warning(
                "A contact at (%.0f, %.0f) mm has not stirred for %.0f s. It is ignored from now on.",
                *(finger.position_mm.real, finger.position_mm.imag, self._now - finger.rest_since),
            )
        return found

    def _step(self, t: float) -> list[Track]:
        tracks, living = [], []
        for finger in self._fingers:
            for camera, (_, then) in [*finger.seen.items()]:
                if t - then >= SILENCE_S:
                    del finger.seen[camera]
                    finger.lost = not finger.seen
            finger.merge()
            if not finger.id:
                finger.id = next(self._ids)
                tracks.append(_track(finger, "down"))
            elif ending := _ending(finger, t):
                tracks.append(_track(finger, "up", cancelled=ending == "cancel"))
                continue
            else:
                tracks.append(_track(finger, "move"))
            living.append(finger)
        self._fingers = living
        return tracks


def _ending(finger: Finger, t: float) -> Literal["lift", "cancel"] | None:
    if not finger.seen:
        if max(finger.misses.values(), default=0) > 1 and t - finger.t > LIFT_S:
            return "cancel" if finger.lost else "lift"
        return "cancel" if t - finger.t >= SILENCE_S else None
    return "cancel" if finger.stale else None


def _track(finger: Finger, state: State, cancelled: bool = False) -> Track:
    velocity = finger.velocity_mm_s or 0j if finger.seen else 0j
    cameras = tuple(sorted(finger.last_seen))
    return Track(finger.id, state, finger.position_mm, finger.t, velocity, cameras, cancelled)


def _places_px(fingers: Sequence[Finger], camera: int) -> list[complex]:
    sightings = (finger.seen.get(camera) or finger.last_seen.get(camera) for finger in fingers)
    return [sighting[0].candidate.centre_px for sighting in sightings if sighting]

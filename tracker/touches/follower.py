"""The third stage: contacts in, tracks out. It decides each one's life: down, move, and up or cancelled."""

import logging
import math
from collections.abc import Iterator, Sequence

from tracker.geometry.rig import Rig
from tracker.touches.finger import Finger
from tracker.touches.flow import FlowCue
from tracker.touches.locator import KEEP
from tracker.touches.matching import FUSED_MM, match, share_fused
from tracker.touches.motion import predict
from tracker.touches.vanishing import is_hidden
from tracker.types import Array, KeepOut, Observation, State, Track

log = logging.getLogger(__name__)

# Levels of the score, in log odds.
START = 0.5  # evidence is what a finger scores above this
DOWN = 2.5  # and it goes down with this much, which a clear fingertip has in its first frame
GLANCE_S = 0.03  # frames that are closer together show much the same, and count for less

LIFT_S = 0.025  # unseen for this long, and in more than one frame, is a lift
SLOW_LIFT_S = 0.045  # and for this long, in one frame
SILENCE_S = 0.2  # a camera has stalled after this long, and
SILENCE_FRAMES = 2.5  # this many of its frames
SAY = 0.2  # of all the trust in a finger: a camera with less sees it cut off by its rim, or from far aside
WITNESS_TRUST = 0.01  # with less, a finger may only have left the picture


class Follower:
    """Merges the cameras' contacts into fingers, and keeps their ids."""

    def __init__(self, rig: Rig, ids: Iterator[int]) -> None:
        self._rig, self._ids, self._now = rig, ids, 0.0
        self._flow = FlowCue() if rig.config.tracking.optical_flow else None
        self._finger_mm2 = rig.config.detection.finger_mm**2
        self._fingers: list[Finger] = []
        self._frames: dict[int, tuple[float, float]] = {}  # each camera's last time, and the step to it
        self.keep_out: dict[int, KeepOut] = {}  # for the cameras of the last frame set

    def follow(
        self, observations: Sequence[Observation], pictures: Sequence[Array | None], times: Sequence[float]
    ) -> list[Track]:
        self._now, self.keep_out = max(self._now, *times), {}
        for each in observations:
            before, _ = self._frames.get(each.camera, (each.t - GLANCE_S, 0))
            self._frames[each.camera] = each.t, each.t - before
            self.keep_out[each.camera] = KeepOut([], [])
            if each.contacts or self._fingers or self._flow:
                self._see(each, self._expected_mm(each, pictures[each.camera]))
        for camera, (t, step_s) in self._frames.items():
            if self._now - t >= SILENCE_S and self._now - t >= SILENCE_FRAMES * step_s:
                self.drop(camera)
        return self._step()

    def forget(self) -> None:
        self._fingers = []

    def _expected_mm(self, observation: Observation, picture: Array | None) -> list[complex]:
        camera, t = observation.camera, observation.t
        expected_mm = [predict(each.position_mm, each.velocity_mm_s, t - each.t) for each in self._fingers]
        if self._flow and picture is not None:
            for row, place_mm in self._flow.measure(
                camera, picture, self._rig.views[camera], self._fingers
            ).items():
                expected_mm[row] = place_mm
        return expected_mm

    def _see(self, observation: Observation, expected_mm: list[complex]) -> None:
        """Take in one camera's contacts."""
        fingers, (camera, t, contacts, _) = self._fingers, observation
        contacts = [each for each in contacts if each.score > KEEP]
        pairs = match(fingers, expected_mm, contacts, camera, t) if contacts else {}
        found = {row: contacts[column] for row, column in pairs.items()}
        for row, finger in enumerate(fingers):
            if row not in found and (last := finger.sightings.get(camera)):
                if not last.misses:
                    share_fused(row, expected_mm, found)
                last.misses += 1
                if last.contact.trust > SAY * finger.trust:
                    finger.hidden |= is_hidden(last, observation)
        weight = min(self._frames[camera][1] / GLANCE_S, 1)
        for row, contact in found.items():
            fingers[row].sighted(camera, contact, t)
            fingers[row].evidence += weight * (contact.score - START)
        if len(pairs) < len(contacts):
            taken = set(pairs.values())
            spare = (
                each for column, each in enumerate(contacts) if column not in taken and each.score > START
            )
            fingers += [Finger(camera, contact, t, contact.score - START) for contact in spare]

    def _is_part_of_another(self, new: Finger) -> bool:
        """A broad pad has several peaks, and all the more where a picture's rim cuts it."""
        return any(
            abs(new.position_mm - other.position_mm)
            < max(FUSED_MM[0], min(math.sqrt(2 * other.best.spread * self._finger_mm2), FUSED_MM[1]))
            for other in self._fingers
            if other.seen and (other.id or (other.trust, other.evidence) > (new.trust, new.evidence))
        )

    def drop(self, camera: int) -> None:
        """Forget what a stalled camera saw. Another may have seen the lift since."""
        for finger in self._fingers:
            if finger.sightings.pop(camera, None):
                finger.hidden |= not any(
                    each.contact.trust > WITNESS_TRUST for each in finger.sightings.values()
                )

    def _step(self) -> list[Track]:
        tracks, living = [], []
        stale_since = self._now - self._rig.config.background.absorb_after_s
        for finger in self._fingers:
            finger.merge()
        for finger in self._fingers:
            if not finger.id and self._is_part_of_another(finger):
                continue
            stale = finger.seen and finger.rest_since <= stale_since
            self._keep_out(finger, stale)
            if not finger.id:
                if finger.seen and finger.evidence >= DOWN:
                    finger.id = next(self._ids)
                    tracks.append(self._track(finger, "down"))
                elif not finger.seen or finger.evidence < 0 or stale:
                    continue
            elif stale or (not finger.seen and self._has_gone(finger)):
                tracks.append(self._track(finger, "up", cancelled=stale or finger.hidden))
                continue
            else:
                tracks.append(self._track(finger, "move"))
            living.append(finger)
        self._fingers = living
        return tracks

    def _has_gone(self, finger: Finger) -> bool:
        misses = max((each.misses for each in finger.sightings.values()), default=0)
        return self._now - finger.t > (LIFT_S if misses > 1 else SLOW_LIFT_S)

    def _keep_out(self, finger: Finger, stale: bool) -> None:
        for camera, sighting in finger.sightings.items():
            if regions := self.keep_out.get(camera):
                (regions.absorb_px if stale else regions.held_px).append(sighting.contact.candidate.centre_px)
        if stale:
            log.warning(
                "A contact at (%.0f, %.0f) mm has not stirred for %.0f s. It is ignored from now on.",
                *(finger.position_mm.real, finger.position_mm.imag, self._now - finger.rest_since),
            )

    def _track(self, finger: Finger, state: State, cancelled: bool = False) -> Track:
        outline = finger.best.spread * self._finger_mm2, finger.best.stretch * self._finger_mm2
        velocity = finger.velocity_mm_s or 0j
        return Track(
            finger.id, state, finger.position_mm, finger.t, velocity, *outline, finger.cameras, cancelled
        )

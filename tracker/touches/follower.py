"""The fifth stage: contacts in, tracks out. It decides each one's life: down, move, and up or cancelled."""

import logging
import math
from collections.abc import Sequence

from tracker.config import Config
from tracker.data.conditions import CameraState, Condition
from tracker.data.feedback import KeepOut
from tracker.data.fingers import Contact, Observation, Track
from tracker.data.pictures import Decoded, Picture
from tracker.touches.finger import Finger
from tracker.touches.flow import FlowCue
from tracker.touches.ids import Ids
from tracker.touches.matching import match, share_fused
from tracker.touches.motion import Forecast
from tracker.touches.scores import DOWN, INDEPENDENT_S, KEEP, START
from tracker.touches.sizes import FUSED_MM, NEAREST_MM
from tracker.touches.vanishing import is_hidden
from tracker.types import State

log = logging.getLogger(__name__)

# Has it lifted? One frame without a finger is no lift at 30 fps or more, and two are at 60.
LIFT_S = 0.025  # unseen for this long, and in more than one frame
SLOW_LIFT_S = 0.045  # or for this long, in one frame

# Who can tell? Trust runs from 0 to 1: see `View`.
LEAST_TRUST_SHARE = 0.2  # of all trust in a finger: with less, a camera sees it cut off, or from far aside
WITNESS_TRUST = 0.01  # with less, a finger may only have left the picture

BLIND, SETTLING = CameraState.BLIND, CameraState.SETTLING  # an enum's members are slow to look up


class Follower:
    """Merges the cameras' contacts into fingers, and keeps their ids."""

    def __init__(self, config: Config, ids: Ids) -> None:
        self._ids, self._now, self._absorb_after_s = ids, 0.0, config.background.absorb_after_s
        self._flow = FlowCue() if config.tracking.optical_flow else None
        self._finger_mm2 = config.detection.finger_mm**2
        self._fingers: list[Finger] = []
        self._seen_at: dict[int, float] = {}  # by camera

    def follow(
        self, decoded: Decoded, observations: list[Observation], conditions: Sequence[Condition]
    ) -> tuple[list[Track], dict[int, KeepOut]]:
        """Return the tracks, and for each observing camera where its background must not learn."""
        self._now, keep_out = decoded.now, {}
        for each in observations:
            keep_out[each.camera] = KeepOut([], [])
            if self._ids.awaited_mm:
                self._ids.vouch(each)
            if each.contacts or self._fingers or self._flow:
                expected = self._expected(each, decoded.pictures[each.camera])
                self._see(each, expected, conditions[each.camera].state)
            self._seen_at[each.camera] = each.t
        for camera, condition in enumerate(conditions):
            if condition.forgotten:
                self._forget_camera(camera)
        return self._step(keep_out), keep_out

    def down_mm(self) -> dict[int, complex]:
        return {finger.id: finger.position_mm for finger in self._fingers if finger.id}

    def forget(self) -> None:
        self._fingers = []

    def _expected(self, observation: Observation, picture: Picture) -> list[Forecast]:
        expected: list[Forecast] = [
            Forecast(each, observation.camera, observation.t) for each in self._fingers
        ]
        if self._flow:
            for row, place_mm in self._flow.measure(observation.camera, picture, self._fingers).items():
                expected[row].place_mm = place_mm
        return expected

    def _see(self, observation: Observation, expected: list[Forecast], state: CameraState) -> None:
        """Take in one camera's contacts."""
        fingers, camera, t = self._fingers, observation.camera, observation.t
        contacts: list[Contact] = [each for each in observation.contacts if each.score > KEEP]
        pairs = match(expected, contacts) if contacts else {}
        found: dict[int, Contact] = {row: contacts[column] for row, column in pairs.items()}
        for row in range(len(fingers)):
            finger = fingers[row]
            if (last := finger.sightings.get(camera)) is not None and row not in found:
                if not last.misses:
                    share_fused(row, expected, found)
                last.misses += 1
                if last.contact.trust > LEAST_TRUST_SHARE * finger.trust:
                    finger.hidden |= state is BLIND or is_hidden(last, observation)
        weight: float = min((t - self._seen_at.get(camera, -math.inf)) / INDEPENDENT_S, 1)
        for row, contact in found.items():
            finger = fingers[row]
            finger.sighted(camera, contact, t)
            finger.evidence += weight * (contact.score - START)
        if len(pairs) < len(contacts) and state is not BLIND and state is not SETTLING:
            taken = set(pairs.values())
            for column, contact in enumerate(contacts):
                if column not in taken and contact.score > START:
                    fingers.append(Finger(camera, contact, t, contact.score - START))

    def _is_part_of_another(self, new: Finger) -> bool:
        """A broad pad has several peaks, and all the more where a picture's rim cuts it."""
        for other in self._fingers:
            if other.seen and (other.id or (other.trust, other.evidence) > (new.trust, new.evidence)):
                pad_mm = math.sqrt(2 * other.best.spread * self._finger_mm2)
                if abs(new.position_mm - other.position_mm) < max(NEAREST_MM, min(pad_mm, FUSED_MM)):
                    return True
        return False

    def _forget_camera(self, camera: int) -> None:
        """Another may have seen the lift since."""
        for finger in self._fingers:
            if finger.sightings.pop(camera, None):
                finger.hidden |= not [
                    each for each in finger.sightings.values() if each.contact.trust > WITNESS_TRUST
                ]

    def _step(self, keep_out: dict[int, KeepOut]) -> list[Track]:
        tracks, living = [], []
        stale_since: float = self._now - self._absorb_after_s
        for finger in self._fingers:
            finger.merge()
        for finger in self._fingers:
            if not finger.id and self._is_part_of_another(finger):
                continue
            stale = finger.seen and finger.rest_since <= stale_since
            self._keep_out(finger, stale, keep_out)
            if not finger.id:
                if finger.seen and finger.evidence >= DOWN:
                    finger.id = self._ids.for_finger_at(finger.position_mm)
                    tracks.append(self._track(finger, "down", False))
                elif not finger.seen or finger.evidence < 0 or stale:
                    continue
            elif stale or (not finger.seen and self._has_gone(finger)):
                tracks.append(self._track(finger, "up", stale or finger.hidden))
                continue
            else:
                tracks.append(self._track(finger, "move", False))
            living.append(finger)
        self._fingers = living
        return tracks

    def _has_gone(self, finger: Finger) -> bool:
        misses = max([each.misses for each in finger.sightings.values()], default=0)
        return self._now - finger.t > (LIFT_S if misses > 1 else SLOW_LIFT_S)

    def _keep_out(self, finger: Finger, stale: bool, keep_out: dict[int, KeepOut]) -> None:
        for camera, sighting in finger.sightings.items():
            if regions := keep_out.get(camera):
                (regions.absorb_px if stale else regions.held_px).append(sighting.contact.candidate.centre_px)
        if stale:
            log.warning(
                "A contact at (%.0f, %.0f) mm has not stirred for %.0f s. It is ignored from now on.",
                *(finger.position_mm.real, finger.position_mm.imag, self._now - finger.rest_since),
            )

    def _track(self, finger: Finger, state: State, cancelled: bool) -> Track:
        spread_mm2, stretch_mm2 = (
            finger.best.spread * self._finger_mm2,
            finger.best.stretch * self._finger_mm2,
        )
        return Track(
            finger.id,
            state,
            finger.position_mm,
            finger.t,
            finger.velocity_mm_s,
            spread_mm2,
            stretch_mm2,
            finger.cameras,
            cancelled,
        )

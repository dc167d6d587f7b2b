"""The third stage: contacts in, tracks out. It decides each one's life: down, move, and up or cancelled."""

import logging
import math
from collections.abc import Sequence

from tracker.geometry.rig import Rig
from tracker.touches.data import Contact, Observation, Track
from tracker.touches.finger import Finger
from tracker.touches.flow import FlowCue
from tracker.touches.ids import Ids
from tracker.touches.locator import KEEP
from tracker.touches.matching import FUSED_MM, match, share_fused
from tracker.touches.motion import Forecast
from tracker.touches.vanishing import is_hidden
from tracker.types import Array, KeepOut, State

log = logging.getLogger(__name__)

# Levels of the score, in log odds.
START = 0.5  # evidence is what a finger scores above this
DOWN = 2.5  # and it goes down with this much, which a clear fingertip has in its first frame
GLANCE_S = 0.03  # frames that are closer together show much the same, and count for less

LIFT_S = 0.025  # unseen for this long, and in more than one frame, is a lift
SLOW_LIFT_S = 0.045  # and for this long, in one frame
SILENCE_S = 0.2  # a camera has stalled after this long, and
SILENCE_FRAMES = 2.5  # this many of its frames
LONGEST_SILENCE_S = 1.0  # or after this, however seldom it sends
SAY = 0.2  # of all the trust in a finger: a camera with less sees it cut off by its rim, or from far aside
WITNESS_TRUST = 0.01  # with less, a finger may only have left the picture


class Follower:
    """Merges the cameras' contacts into fingers, and keeps their ids."""

    def __init__(self, rig: Rig, ids: Ids) -> None:
        self._rig, self._ids, self._now = rig, ids, 0.0
        self._flow = FlowCue() if rig.config.tracking.optical_flow else None
        self._finger_mm2 = rig.config.detection.finger_mm**2
        self._fingers: list[Finger] = []
        self._frames: dict[int, tuple[float, float]] = {}  # each camera's last time, and the step to it
        self._silence_s: dict[int, float] = {}  # after which each counts as stalled
        self.keep_out: dict[int, KeepOut] = {}  # for the cameras of the last frame set

    def follow(
        self, observations: list[Observation], pictures: Sequence[Array | None], times: Sequence[float]
    ) -> list[Track]:
        self._now, self.keep_out = max(self._now, *times), {}
        for each in observations:
            self._time(each)
            self.keep_out[each.camera] = KeepOut([], [])
            if self._ids.awaited_mm:
                self._ids.vouch(each, START + DOWN)
            if each.contacts or self._fingers or self._flow:
                self._see(each, self._expected(each, pictures[each.camera]))
        for camera, (t, _) in self._frames.items():
            if self._now - t >= self._silence_s[camera]:
                self.drop(camera)
        return self._step()

    def down_mm(self) -> dict[int, complex]:
        return {finger.id: finger.position_mm for finger in self._fingers if finger.id}

    def forget(self) -> None:
        self._fingers = []

    def _time(self, observation: Observation) -> None:
        """Two long steps in a row are a slow camera. One is an outage, and earns no more patience."""
        camera, t = observation.camera, observation.t
        before, step_before_s = self._frames.get(camera, (t - GLANCE_S, GLANCE_S))
        self._frames[camera] = t, t - before
        period_s: float = min(t - before, step_before_s)
        self._silence_s[camera] = min(max(SILENCE_S, SILENCE_FRAMES * period_s), LONGEST_SILENCE_S)

    def _expected(self, observation: Observation, picture: Array | None) -> list[Forecast]:
        expected: list[Forecast] = [
            Forecast(each, observation.camera, observation.t) for each in self._fingers
        ]
        if self._flow and picture is not None:
            view = self._rig.views[observation.camera]
            for row, place_mm in self._flow.measure(observation.camera, picture, view, self._fingers).items():
                expected[row].place_mm = place_mm
        return expected

    def _see(self, observation: Observation, expected: list[Forecast]) -> None:
        """Take in one camera's contacts."""
        fingers, camera, t = self._fingers, observation.camera, observation.t
        keep: float = KEEP
        contacts: list[Contact] = [each for each in observation.contacts if each.score > keep]
        pairs = match(expected, contacts) if contacts else {}
        found: dict[int, Contact] = {row: contacts[column] for row, column in pairs.items()}
        for row in range(len(fingers)):
            finger = fingers[row]
            if (last := finger.sightings.get(camera)) is not None and row not in found:
                if not last.misses:
                    share_fused(row, expected, found)
                last.misses += 1
                if last.contact.trust > SAY * finger.trust:
                    finger.hidden |= is_hidden(last, observation)
        weight: float = min(self._frames[camera][1] / GLANCE_S, 1)
        for row, contact in found.items():
            finger = fingers[row]
            finger.sighted(camera, contact, t)
            finger.evidence += weight * (contact.score - START)
        if len(pairs) < len(contacts) and not observation.glow.relit:
            taken = set(pairs.values())
            for column, contact in enumerate(contacts):
                if column not in taken and contact.score > START:
                    fingers.append(Finger(camera, contact, t, contact.score - START))

    def _is_part_of_another(self, new: Finger) -> bool:
        """A broad pad has several peaks, and all the more where a picture's rim cuts it."""
        for other in self._fingers:
            if other.seen and (other.id or (other.trust, other.evidence) > (new.trust, new.evidence)):
                pad_mm = math.sqrt(2 * other.best.spread * self._finger_mm2)
                if abs(new.position_mm - other.position_mm) < max(FUSED_MM[0], min(pad_mm, FUSED_MM[1])):
                    return True
        return False

    def drop(self, camera: int) -> None:
        """Forget what a stalled camera saw. Another may have seen the lift since."""
        for finger in self._fingers:
            if finger.sightings.pop(camera, None):
                finger.hidden |= not [
                    each for each in finger.sightings.values() if each.contact.trust > WITNESS_TRUST
                ]

    def _step(self) -> list[Track]:
        tracks, living = [], []
        stale_since: float = self._now - self._rig.config.background.absorb_after_s
        for finger in self._fingers:
            finger.merge()
        for finger in self._fingers:
            if not finger.id and self._is_part_of_another(finger):
                continue
            stale = finger.seen and finger.rest_since <= stale_since
            self._keep_out(finger, stale)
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

    def _keep_out(self, finger: Finger, stale: bool) -> None:
        for camera, sighting in finger.sightings.items():
            if regions := self.keep_out.get(camera):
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

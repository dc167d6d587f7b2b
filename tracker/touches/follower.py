"""The fifth stage: contacts in, tracks out. It decides each one's life: down, move, and up or cancelled."""

import logging
from collections.abc import Sequence

from tracker.config import Config
from tracker.data.conditions import CameraState, Condition
from tracker.data.feedback import KeepOut
from tracker.data.fingers import Contact, Observation, Track
from tracker.data.pictures import Decoded, Picture
from tracker.touches.evidence import Evidence
from tracker.touches.finger import Finger
from tracker.touches.flow import FlowCue
from tracker.touches.ids import Ids
from tracker.touches.leftovers import is_sure_leftover, look_at
from tracker.touches.matching import match
from tracker.touches.motion import Forecast
from tracker.touches.neighbours import keep_apart, share_merged
from tracker.touches.pace import Pace
from tracker.touches.scores import DOWN, FAINTEST, HOPELESS, UP
from tracker.touches.sighting import Sighting
from tracker.touches.sizes import NEAREST_MM
from tracker.touches.surroundings import SHADE, has_fallen_into_shade, is_covered
from tracker.types import State

log = logging.getLogger(__name__)

# A touch that is not seen. Android takes 0.4 s for a long press, so a hidden one must end before that.
BLINK_S = 0.045  # one frame without it is no lift, unless the camera is slower than this
LOST_S = 0.35

DRAG_MM_S, SKIP_S = 100, 0.14  # a finger that is dragged may skip, in plain view. From real clips
RIM_TRUST = 2e-4  # of a picture's last pixel or two, where a glare on the frame looks like half a finger

BLIND, SETTLING = CameraState.BLIND, CameraState.SETTLING  # an enum's members are slow to look up


class Follower:
    """Follows every contact that might be a finger, merged over the cameras. Evidence makes it a touch."""

    def __init__(self, config: Config, ids: Ids, evidence: Evidence) -> None:
        self._ids, self._evidence, self._now = ids, evidence, 0.0
        self._flow: FlowCue | None = None
        self._fingers: list[Finger] = []
        self._paces: dict[int, Pace] = {}  # by camera
        self.retune(config)

    def retune(self, config: Config) -> None:
        self._flow = (self._flow or FlowCue()) if config.tracking.optical_flow else None
        self._finger_mm2, self._threshold = config.detection.finger_mm**2, config.detection.threshold or 0
        self._absorb_after_s = config.background.absorb_after_s

    def follow(
        self, decoded: Decoded, observations: list[Observation], conditions: Sequence[Condition]
    ) -> tuple[list[Track], dict[int, KeepOut]]:
        """Return the tracks, and for each observing camera where its background must not learn."""
        self._now, keep_out, steps_s = decoded.now, {}, {}
        for each in observations:
            pace: Pace = self._paces.get(each.camera) or self._paces.setdefault(each.camera, Pace())
            pace.tick(each.t)
            keep_out[each.camera], steps_s[each.camera] = KeepOut([], []), pace.usual_s
            if each.contacts or self._fingers or self._flow:
                expected = self._expected(each, pace, decoded.pictures[each.camera])
                self._see(each, pace, expected, conditions[each.camera])
        for camera, condition in enumerate(conditions):
            if condition.forgotten:
                self._forget_camera(camera)
        for finger in self._fingers:
            finger.merge()
        if self._fingers and observations:
            self._evidence.gather(self._fingers, observations, steps_s)
            for finger in self._fingers:
                look_at(finger, observations, decoded.pictures, self._now)
        return self._decide(keep_out), keep_out

    def down_mm(self) -> dict[int, complex]:
        return {finger.id: finger.position_mm for finger in self._fingers if finger.id}

    def forget(self) -> None:
        self._fingers = []

    def _expected(self, observation: Observation, pace: Pace, picture: Picture) -> list[Forecast]:
        expected: list[Forecast] = [
            Forecast(each, observation.camera, observation.t, pace.late_s, self._finger_mm2)
            for each in self._fingers
        ]
        if self._flow:
            for row, place_mm in self._flow.measure(observation.camera, picture, self._fingers).items():
                expected[row].place_mm = place_mm
        return expected

    def _see(
        self, observation: Observation, pace: Pace, expected: list[Forecast], condition: Condition
    ) -> None:
        """Take in one camera's contacts. While it cannot be trusted, it only goes on with touches."""
        fingers, camera = self._fingers, observation.camera
        trusted = condition.state is not BLIND and condition.state is not SETTLING
        contacts: list[Contact] = [each for each in observation.contacts if each.score > HOPELESS]
        pairs = match(expected, contacts) if contacts else {}
        found: dict[int, Contact] = {
            row: contacts[column] for row, column in pairs.items() if trusted or fingers[row].id
        }
        for row in range(len(fingers)):
            finger = fingers[row]
            if (last := finger.sightings.get(camera)) is None:
                continue
            if finger.id and _hides(observation, condition, finger, last, found.get(row)):
                finger.hidden = True
                found.pop(row, None)  # the edge of a shadow would carry the touch off
            if row not in found:
                if finger.id and not last.misses:
                    share_merged(row, expected, found, self._finger_mm2)
                last.misses += 1
        keep_apart(expected, found)
        for row, contact in found.items():
            finger, forecast = fingers[row], expected[row]
            if (last := finger.sightings.get(camera)) is None:
                finger.hand_over(contact, observation)
            else:
                step_s = observation.t - last.t - pace.late_s * forecast.is_on_time(contact)
                last.renew(contact, observation, max(step_s, pace.usual_s / 2), forecast.surprise_mm(contact))
        if len(pairs) < len(contacts) and trusted:
            taken = set(pairs.values())
            fingers += [
                Finger(each, observation) for column, each in enumerate(contacts) if column not in taken
            ]

    def _forget_camera(self, camera: int) -> None:
        for finger in self._fingers:
            if finger.sightings.pop(camera, None):
                finger.hidden = True

    def _decide(self, keep_out: dict[int, KeepOut]) -> list[Track]:
        """What is left of a touch that ends is followed on: a finger that hovers may land again."""
        tracks, living = [], []
        for finger in self._fingers:
            stale = finger.seen and (
                finger.rest_since <= self._now - self._absorb_after_s or is_sure_leftover(finger)
            )
            unseen_s = 0.0 if finger.seen else self._now - finger.t
            lost = stale or unseen_s > LOST_S or not finger.sightings
            likely = finger.odds > 0 or (finger.seen and finger.best.score > 0)
            if finger.id or (likely and (stale or not finger.is_leftover)):
                self._keep_out(finger, stale, keep_out)
            if finger.id and (lost or self._lifts(finger, unseen_s)):
                tracks.append(self._track(finger, "up", lost or finger.palm > 0))
                finger.id = 0
            elif finger.id:
                tracks.append(self._track(finger, "move", False))
            elif not lost and self._lands(finger):
                finger.id = self._ids.for_finger_at(finger.position_mm)
                finger.land()
                tracks.append(self._track(finger, "down", False))
            if not lost and (finger.id or finger.seen or (finger.misses == 1 and finger.odds > UP)):
                living.append(finger)
        self._fingers = living
        return tracks

    def _lifts(self, touch: Finger, unseen_s: float) -> bool:
        if unseen_s >= BLINK_S and not touch.hidden and touch.odds < DOWN / 2:
            return True  # out of the picture, it needs more evidence to go on
        if (touch.odds >= UP and touch.palm <= DOWN) or touch.is_unchanged():
            touch.skips_until = self._now + SKIP_S * (abs(touch.velocity_mm_s) > DRAG_MM_S)
            return False
        if touch.seen:
            return self._now >= touch.skips_until or touch.palm > DOWN
        return touch.misses != 1 or unseen_s >= BLINK_S

    def _lands(self, new: Finger) -> bool:
        least = UP if self._ids.awaited_mm and self._ids.awaits(new.position_mm, self._now) else DOWN
        faint = new.best.log_ratio < FAINTEST or new.best.candidate.strength < self._threshold
        doubted = new.palm > 0 or faint or new.is_leftover or new.trust < RIM_TRUST
        if not new.seen or new.odds <= least or doubted:
            return False
        for other in self._fingers:  # a broad pad has several peaks, and two cameras may each have a track
            ahead = other.id or (other.odds > DOWN and other.trust > new.trust)
            if other.seen and ahead and abs(new.position_mm - other.position_mm) < NEAREST_MM:
                return False
        return True

    def _keep_out(self, finger: Finger, stale: bool, keep_out: dict[int, KeepOut]) -> None:
        for camera, sighting in finger.sightings.items():
            if regions := keep_out.get(camera):
                (regions.absorb_px if stale else regions.held_px).append(sighting.contact.candidate.centre_px)
        if stale and finger.id and not finger.is_leftover:
            log.warning(
                "A contact at (%.0f, %.0f) mm has not stirred for %.0f s. It is ignored from now on.",
                *(finger.position_mm.real, finger.position_mm.imag, self._now - finger.rest_since),
            )

    def _track(self, finger: Finger, state: State, cancelled: bool) -> Track:
        best, mm2 = finger.best.candidate, self._finger_mm2
        return Track(
            finger.id,
            state,
            finger.position_mm,
            finger.t,
            finger.velocity_mm_s,
            best.spread * mm2,
            best.stretch * mm2,
            finger.cameras,
            cancelled,
        )


def _hides(
    observation: Observation, condition: Condition, finger: Finger, last: Sighting, contact: Contact | None
) -> bool:
    """Whether this camera has lost sight of the place, and not the finger its contact."""
    gone = contact is None or contact.candidate.strength < SHADE * last.strength
    if not (gone or (contact is not None and contact.score < 0)):
        return False
    centre_px = last.contact.candidate.centre_px
    return (
        finger.hidden
        or condition.state is BLIND
        or condition.resumed
        or has_fallen_into_shade(observation.grid, last.grid, centre_px)
        or (gone and is_covered(observation.grid, centre_px, max(last.firm_height, last.strength)))
    )

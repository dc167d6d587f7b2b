"""The fifth stage: contacts in, tracks out. It follows each finger, and carries out what `decide` says."""

import itertools
import logging
from collections import defaultdict
from collections.abc import Sequence

from tracker.config import Config
from tracker.data.conditions import CameraState, Condition
from tracker.data.decisions import FOLLOWED, LIFTED, Decision, Phase
from tracker.data.feedback import Followed, KeepOut
from tracker.data.fingers import Contact, Observation, Track, Verdict
from tracker.data.pictures import Decoded, Picture
from tracker.touches.decision import DIRT, EVIDENCE, HIDDEN, UNCHANGED, decide, why_not_followed
from tracker.touches.evidence import Evidence
from tracker.touches.finger import Finger
from tracker.touches.flow import FlowCue
from tracker.touches.hiding import SHADE, is_hidden
from tracker.touches.ids import Ids
from tracker.touches.leftovers import LOOK_S, SELDOM_S, look_at
from tracker.touches.matching import match
from tracker.touches.motion import Forecast
from tracker.touches.neighbours import keep_apart, share_merged
from tracker.touches.pace import Pace
from tracker.touches.patches import Patches
from tracker.touches.scores import DOUBTFUL, DOWN, HOPELESS, UP
from tracker.touches.sighting import Sighting
from tracker.touches.sizes import NEAREST_MM
from tracker.types import State

log = logging.getLogger(__name__)

UNTRUSTED = {CameraState.BLIND, CameraState.SETTLING}  # such a camera only goes on with touches


class Follower:
    """Follows every contact that might be a finger, merged over the cameras."""

    def __init__(self, config: Config, ids: Ids, evidence: Evidence) -> None:
        self._ids, self._evidence, self._numbers = ids, evidence, itertools.count(1)
        self._flow: FlowCue | None = None
        self._fingers: list[Finger] = []
        self._paces: dict[int, Pace] = {}  # by camera
        self._patches = defaultdict[int, Patches](Patches)
        self._tracks: list[Track] = []  # these three are of the frame set in hand
        self._verdicts: dict[int, list[Verdict]] = {}
        self._keep_out: dict[int, KeepOut] = {}
        self.retune(config)

    def retune(self, config: Config) -> None:
        self._flow = (self._flow or FlowCue()) if config.tracking.optical_flow else None
        self._finger_mm2 = config.detection.finger_mm**2
        self._absorb_after_s = config.background.absorb_after_s

    def follow(
        self, decoded: Decoded, observations: list[Observation], conditions: Sequence[Condition]
    ) -> Followed:
        self._now, self._tracks, self._verdicts, self._keep_out = decoded.now, [], {}, {}
        for each in observations:
            pace = self._paces.get(each.camera) or self._paces.setdefault(each.camera, Pace())
            pace.tick(each.t)
            self._patches[each.camera].remember(each.t, each.grid)
            self._verdicts[each.camera], self._keep_out[each.camera] = [], KeepOut([], [])
            if each.contacts or self._fingers or self._flow:
                self._see(each, pace, decoded.pictures[each.camera], conditions[each.camera])
        for camera, condition in enumerate(conditions):
            for finger in self._fingers if condition.forgotten else ():
                finger.hidden |= finger.sightings.pop(camera, None) is not None
        for finger in self._fingers:
            finger.merge(self._now)
        if self._fingers and observations:
            self._gather_evidence(decoded, observations)
        living = []
        for finger in self._fingers:
            if not finger.id:
                self._look_around(finger)
            decision = decide(finger, self._now, self._absorb_after_s)
            self._carry_out(finger, decision)
            if finger.id or decision.phase in FOLLOWED:
                living.append(finger)
        self._fingers = living
        return Followed(self._tracks, self._verdicts, self._keep_out)

    def down_mm(self) -> dict[int, complex]:
        return {finger.id: finger.position_mm for finger in self._fingers if finger.id}

    def forget(self) -> None:
        self._fingers = []

    def _see(self, observation: Observation, pace: Pace, picture: Picture, condition: Condition) -> None:
        """Give each of one camera's contacts to its finger, or to a new one."""
        fingers, camera, late_s, usual_s = self._fingers, observation.camera, pace.late_s, pace.usual_s
        patches = self._patches[camera]
        trusted = condition.state not in UNTRUSTED and not condition.forgotten
        expected: list[Forecast] = [
            Forecast(each, camera, observation.t, late_s, self._finger_mm2) for each in fingers
        ]
        for row, place_mm in self._flow.measure(camera, picture, fingers).items() if self._flow else ():
            expected[row].place_mm = place_mm
        pairs = match(expected, observation.contacts)
        for row in [] if trusted else list(pairs):
            if not (fingers[row].id or condition.is_sound_at(fingers[row].position_mm)):
                del pairs[row]
        for row, column in list(pairs.items()):
            forecast, contact = expected[row], observation.contacts[column]
            if forecast.is_a_leap(contact) and camera in fingers[row].sightings:
                fingers[row].sightings[camera].leap_mm = contact.centre_mm - forecast.last_mm
                del pairs[row]
        found: dict[int, Contact] = {row: observation.contacts[column] for row, column in pairs.items()}
        self._note_misses(observation, condition, expected, found)
        keep_apart(expected, found)
        for row, contact in found.items():
            finger, forecast = fingers[row], expected[row]
            if (last := finger.sightings.get(camera)) is None:
                finger.hand_over(contact, observation)
            else:
                step_s = observation.t - last.t - late_s * forecast.is_on_time(contact)
                last.renew(contact, observation, max(step_s, usual_s / 2), forecast.surprise_mm(contact))
        taken = set(pairs.values())
        for contact in [each for column, each in enumerate(observation.contacts) if column not in taken]:
            is_trusted = trusted or condition.is_sound_at(contact.centre_mm)
            if is_trusted and contact.score > HOPELESS:
                fingers.append(new := Finger(contact, observation))
                new.sightings[camera].covered = (
                    patches.covered(contact.candidate) if contact.score > DOUBTFUL else 0
                )
            else:
                decision = why_not_followed(contact, is_trusted)
                self._verdicts[camera].append(Verdict(contact, decision, 0, True, 0, contact.score, None))

    def _note_misses(
        self,
        observation: Observation,
        condition: Condition,
        expected: list[Forecast],
        found: dict[int, Contact],
    ) -> None:
        for row in range(len(self._fingers)):
            finger, contact = self._fingers[row], found.get(row)
            if (last := finger.sightings.get(observation.camera)) is None:
                continue
            is_gone = contact is None or contact.candidate.strength < SHADE * last.strength
            is_doubted = finger.id and (is_gone or (contact is not None and contact.score < 0))
            if is_doubted and (finger.hidden or is_hidden(last, is_gone, observation.grid, condition)):
                finger.hidden = True
                found.pop(row, None)  # the edge of a shadow would carry the touch off
            if row not in found:
                if finger.id and not last.misses:
                    share_merged(row, expected, found, self._finger_mm2)
                last.misses += 1

    def _gather_evidence(self, decoded: Decoded, observations: list[Observation]) -> None:
        sightings: list[Sighting] = [each for finger in self._fingers for each in finger.sightings.values()]
        if [each for each in sightings if not each.is_settled()]:
            self._evidence.gather(self._fingers, sightings, observations, self._paces)
        for finger in self._fingers:
            finger.weigh()
            may_land = finger.odds > UP or finger.best.score > 0
            if self._now - finger.looked_at >= _between_looks_s(finger, self._now) if finger.id else may_land:
                look_at(finger, observations, decoded.pictures, self._now)

    def _look_around(self, new: Finger) -> None:
        new.is_awaited, new.is_beside_another = self._ids.awaits(new.position_mm, self._now), False
        for other in self._fingers if new.odds > UP else ():
            ahead = other.id or (other.odds > DOWN and other.trust > new.trust)
            places_mm = [other.position_mm] if other.seen else other.leaps_mm()
            if ahead and min([abs(new.position_mm - each) for each in places_mm], default=1e3) < NEAREST_MM:
                new.is_beside_another = True

    def _carry_out(self, finger: Finger, decision: Decision) -> None:
        is_down = decision is EVIDENCE or decision.phase is Phase.DOWN  # the first is quicker
        is_scenery = not is_down and decision.phase is Phase.SCENERY
        is_likely = finger.odds > 0 or (finger.seen and finger.best.score > 0)
        is_kept_out = finger.id or (is_likely and (is_scenery or not finger.is_leftover))
        if finger.id and is_down:
            if decision is EVIDENCE or decision is UNCHANGED or (decision is HIDDEN and finger.odds >= UP):
                finger.note_drag(self._now)
            self._report(finger, "move", False)
        elif is_down:
            finger.land(self._ids.for_finger_at(finger.position_mm))
            self._report(finger, "down", False)
        elif finger.id:
            self._report(finger, "up", decision.phase not in LIFTED)
            finger.id, place_mm = 0, finger.position_mm
            if decision is DIRT:
                text = "A contact at (%.0f, %.0f) mm has not stirred for %.0f s. It is ignored from now on."
                log.warning(text, place_mm.real, place_mm.imag, self._now - finger.rest_since)
        for camera, each in finger.sightings.items():
            if (regions := self._keep_out.get(camera)) is None:
                continue
            if is_kept_out:
                places_px = regions.absorb_px if is_scenery else regions.held_px
                places_px.append(each.contact.candidate.centre_px)
            each.number = each.number or next(self._numbers)
            seen, odds = not each.misses, finger.odds
            verdict = Verdict(each.contact, decision, finger.id, seen, each.number, odds, each.cues)
            self._verdicts[camera].append(verdict)
            each.cues = None

    def _report(self, finger: Finger, state: State, cancelled: bool) -> None:
        best, mm2 = finger.best.candidate, self._finger_mm2
        at, t, velocity, cameras = finger.position_mm, finger.t, finger.velocity_mm_s, finger.cameras
        spread, stretch = best.spread * mm2, best.stretch * mm2
        self._tracks.append(Track(finger.id, state, at, t, velocity, spread, stretch, cameras, cancelled))


def _between_looks_s(touch: Finger, now: float) -> float:
    """A leftover takes a touch over with a change of its looks, or soon after it lands."""
    if touch.leftover_s or now - touch.born_at < SELDOM_S:
        return LOOK_S
    for each in touch.sightings.values():
        if not each.is_settled():
            return LOOK_S
    return SELDOM_S

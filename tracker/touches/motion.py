"""The motion model: where a finger will be, and how unsure that is.

It goes on at its last velocity. The doubt is a normal distribution, and sums all that can move a finger from
there: the cameras' errors, their timing, and the hand's own acceleration.

A timestamp may be late, and a frame repeated. So a finger may also be as far on as one usual frame takes
it, or just where it was.
"""

import math

from tracker.data.fingers import Contact
from tracker.touches.finger import Finger
from tracker.touches.scores import DOWN, HOPELESS, UP
from tracker.touches.sizes import DISAGREEMENT_MM, NEAREST_MM

PLACING_MM = 2.0  # a pad rolls and flattens, and a calibration is not perfect
FASTEST_MM_S2 = 30_000  # the most that a flick or a scribble reaches
ACCELERATION_MM_S2 = 11_000  # about a third of that
LANDING_MM_S = 800  # a finger seen only once may have landed on the move
MOVING_MM_S = 25  # a finger that is faster may have begun a flick, or turn at once
SLOWEST_S = 0.04  # no hand keeps up its utmost acceleration for longer
GATE = 3.0  # deviations. Beyond this, a lift and a new touch explain a contact better
WORST_PLACING_MM2 = (DISAGREEMENT_MM / GATE) ** 2
STOPPED = 3.0  # in deviations squared: what it costs to be where it was
UNLIKE = 12.0  # the same, for the square of a change of strength over the two strengths' sum


class Forecast:
    """Where one camera should find one finger."""

    def __init__(self, finger: Finger, camera: int, t: float, late_s: float, finger_mm2: float) -> None:
        """`late_s` is by how much this frame's step is longer than the camera's usual one."""
        self._finger, elapsed_s, self.is_touch = finger, t - finger.t, bool(finger.id)
        self._shared = len(finger.cameras) > 1 or finger.cameras[0] != camera
        own = finger.sightings.get(camera)
        self._strength = (
            0.0 if own is None else own.strength if finger.hidden else own.contact.candidate.strength
        )
        self.last_mm = finger.position_mm
        self.place_mm = self.last_mm + finger.velocity_mm_s * elapsed_s
        self._on_time_mm = self.place_mm - finger.velocity_mm_s * late_s
        elapsed_s -= min(late_s, 0)
        brief_s, self._speed = min(elapsed_s, SLOWEST_S), abs(finger.velocity_mm_s)
        unsure_mm_s = self._speed / 3 if finger.has_velocity else LANDING_MM_S  # cameras' moments differ
        drifting_mm = unsure_mm_s * abs(elapsed_s if finger.has_velocity else brief_s)
        roaming_mm2 = abs(finger.best.candidate.stretch) * finger_mm2  # its peak wanders along a long pad
        # From rest, a finger goes a t² / 2. On the move, its velocity is half a frame old: twice that.
        resting = finger.has_velocity / (1 + (self._speed / MOVING_MM_S) ** 2)
        accelerating_mm = ACCELERATION_MM_S2 * brief_s**2 * (1 - resting / 2)
        if not finger.seen and not finger.hidden:  # had it set off, it would have been seen on its way
            accelerating_mm *= 1 - resting / 2
        self._alone_mm2 = PLACING_MM**2 + roaming_mm2 + drifting_mm**2 + accelerating_mm**2
        self._step_s, self._roaming_mm = elapsed_s, roaming_mm2**0.5
        if own is not None and own.has_leapt():  # a flick goes on, at an even speed or ever faster
            self.place_mm = self._on_time_mm = self.last_mm + 3 * own.leap_mm
            self._alone_mm2 = abs(own.leap_mm / 2) ** 2
        # No contact that is farther than this passes the gate.
        self._reach_mm = GATE * (self._alone_mm2 + WORST_PLACING_MM2) ** 0.5
        self._reach_mm += self._speed * abs(elapsed_s)

    def admitted(self, contacts: list[Contact]) -> list[int]:
        """Return the indices of those that it could be."""
        return [index for index in range(len(contacts)) if self._admits(contacts[index])]

    def _admits(self, contact: Contact) -> bool:
        if abs(contact.centre_mm.real - self.place_mm.real) > self._reach_mm or contact.score <= HOPELESS:
            return False
        if self.is_touch and not self._strength and contact.score < 0:
            return False  # a camera that is new to a touch must see a likely finger
        if self.is_touch and not self._finger.seen and contact.score < UP and self._is_elsewhere(contact):
            return False  # or a touch that has lifted would jump to any bump on the hand
        return abs(contact.centre_mm - self.place_mm) < self._reach_mm and self._misfit(contact) < GATE**2

    def is_a_leap(self, contact: Contact) -> bool:
        """Whether a resting touch has set off faster than hands do. Its neighbour may have landed instead."""
        finger, way_mm = self._finger, contact.centre_mm - self.last_mm
        far_mm = abs(way_mm) - 2 * self._roaming_mm
        if far_mm < max(1.5 * NEAREST_MM, FASTEST_MM_S2 * self._step_s**2 / 2) or contact.score < DOWN:
            return False
        rests = (
            self._speed < 3 * MOVING_MM_S
            and (finger.velocity_mm_s / way_mm).real * abs(way_mm) < MOVING_MM_S / 2
        )
        return self.is_touch and finger.seen and finger.has_velocity and rests

    def log_density(self, contact: Contact) -> float:
        return -self._misfit(contact) / 2 - math.log(self._variance_mm2(contact))

    def is_on_time(self, contact: Contact) -> bool:
        """Whether the camera's usual step explains this contact better than its timestamp does."""
        return abs(contact.centre_mm - self._on_time_mm) < abs(contact.centre_mm - self.place_mm)

    def surprise_mm(self, contact: Contact) -> float:
        return min(abs(contact.centre_mm - self._on_time_mm), abs(contact.centre_mm - self.place_mm))

    def _is_elsewhere(self, contact: Contact) -> bool:
        return min(self.surprise_mm(contact), abs(contact.centre_mm - self.last_mm)) > 1.5 * NEAREST_MM

    def _misfit(self, contact: Contact) -> float:
        """In deviations squared."""
        variance_mm2, strength = self._variance_mm2(contact), contact.candidate.strength
        moving = self.surprise_mm(contact) ** 2 / variance_mm2
        stopped = abs(contact.centre_mm - self.last_mm) ** 2 / variance_mm2 + STOPPED
        change = (strength - self._strength) / (strength + self._strength) if self._strength else 0.0
        return min(moving, stopped) + UNLIKE * change**2

    def _variance_mm2(self, contact: Contact) -> float:
        """Cameras disagree, as far as they are unsure."""
        if not self._shared:
            return self._alone_mm2
        trust = min(self._finger.trust, contact.trust)
        return self._alone_mm2 + min(PLACING_MM**2 / 4 / trust, WORST_PLACING_MM2)

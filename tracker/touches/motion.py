"""The motion model: where a finger will be, and how unsure that is.

It goes on at its last velocity. The doubt is a normal distribution, and sums all that can move a finger from
there: the cameras' errors, their timing, and the hand's own acceleration.
"""

import math

from tracker.data.fingers import Contact
from tracker.touches.finger import Finger

PLACING_MM = 2.0  # a pad rolls and flattens, and a calibration is not perfect
WORST_PLACING_MM2 = 8.0**2  # at the rim of a picture, or outside the calibrated region
TIMING_S = 0.004  # cameras expose at different moments, and need not say so
ACCELERATION_MM_S2 = 11_000  # a third of the most that a flick or a scribble reaches
LANDING_MM_S = 800  # a finger seen only once may have landed on the move
MOVING_MM_S = 150  # a finger that is faster may turn any way,
STIRRING_MM_S = 25  # and one that only stirs may set off ahead:
AHEAD = 0.8  # the cosine of how far ahead
SLOWEST_S = 0.04  # no hand keeps up its utmost acceleration for longer
HORIZON_S = 0.15  # no prediction reaches farther
GATE = 3.0  # deviations. Beyond this, a lift and a new touch explain a contact better


class Forecast:
    """Where one camera should find one finger."""

    def __init__(self, finger: Finger, camera: int, t: float) -> None:
        self._finger, elapsed_s = finger, t - finger.t
        self._shared = len(finger.cameras) > 1 or finger.cameras[0] != camera
        self.place_mm = finger.position_mm + finger.velocity_mm_s * min(elapsed_s, HORIZON_S)
        brief_s, self._speed = min(elapsed_s, SLOWEST_S), abs(finger.velocity_mm_s)
        if finger.has_velocity:
            drifting_mm = self._speed * (TIMING_S + abs(elapsed_s) / 5)
        else:
            drifting_mm = LANDING_MM_S * (TIMING_S / 2 + abs(brief_s))
        self._steady_mm2 = PLACING_MM**2 + drifting_mm**2
        self._accelerating_mm = ACCELERATION_MM_S2 * brief_s**2
        # No contact that is farther than this passes the gate.
        self.reach_mm = GATE * (self._steady_mm2 + self._accelerating_mm**2 + WORST_PLACING_MM2) ** 0.5

    def admits(self, contact: Contact) -> bool:
        apart_mm = abs(contact.centre_mm - self.place_mm)
        return apart_mm < self.reach_mm and apart_mm**2 < GATE**2 * self._variance_mm2(contact)

    def log_density(self, contact: Contact) -> float:
        variance_mm2 = self._variance_mm2(contact)
        return -(abs(contact.centre_mm - self.place_mm) ** 2) / variance_mm2 / 2 - math.log(variance_mm2)

    def _variance_mm2(self, contact: Contact) -> float:
        """Return the doubt in the direction of this contact."""
        finger, accelerating_mm = self._finger, self._accelerating_mm
        if finger.has_velocity:
            along = (contact.centre_mm - self.place_mm) * finger.velocity_mm_s.conjugate()
            brisk_mm_s = STIRRING_MM_S if along.real > AHEAD * abs(along) else MOVING_MM_S
            # From rest, a finger goes a t² / 2. On the move, its velocity is half a frame old: twice that.
            accelerating_mm *= 1 - 0.5 / (1 + (self._speed / brisk_mm_s) ** 2)
        variance_mm2 = self._steady_mm2 + accelerating_mm**2
        if self._shared:  # cameras disagree, as far as they are unsure
            variance_mm2 += min(PLACING_MM**2 / 4 / min(finger.trust, contact.trust), WORST_PLACING_MM2)
        return variance_mm2

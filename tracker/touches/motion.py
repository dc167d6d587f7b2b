"""The motion model: where a finger will be, and how unsure that is.

It goes on at its last velocity. The doubt is the deviation of a normal distribution, and sums all that can
move a finger from there: the cameras' errors, their timing, and the hand's own acceleration.
"""

import numpy as np

from tracker.types import Array

PLACING_MM = 2.0  # a pad rolls and flattens, and a calibration is not perfect
WORST_PLACING_MM = 8.0  # at the rim of a picture, or outside the calibrated region
TIMING_S = 0.004  # cameras expose at different moments, and need not say so
ACCELERATION_MM_S2 = 11_000  # a third of the most that a flick or a scribble reaches
LANDING_MM_S = 800  # a finger seen only once may have landed on the move
MOVING_MM_S = 150  # a finger that is faster may turn any way,
STIRRING_MM_S = 25  # and one that only stirs may set off ahead:
AHEAD = 0.8  # the cosine of how far ahead
SLOWEST_S = 0.04  # no hand keeps up its utmost acceleration for longer
HORIZON_S = 0.15  # no prediction reaches farther
GATE = 3.0  # deviations. Beyond this, a lift and a new touch explain a contact better


def predict(position_mm: Array, velocity_mm_s: Array, elapsed_s: Array) -> Array:
    return np.asarray(position_mm + velocity_mm_s * np.minimum(elapsed_s, HORIZON_S))


def variance_mm2(velocity_mm_s: Array, just_landed: Array, elapsed_s: Array, off_mm: Array) -> Array:
    """The first three are columns, and `off_mm` goes from each finger's prediction to each contact."""
    speed, elapsed_s = abs(velocity_mm_s), abs(elapsed_s)
    brief_s = np.minimum(elapsed_s, SLOWEST_S)
    # From rest, a finger goes a t² / 2. On the move, its velocity is half a frame old too: twice that.
    ahead = (off_mm * velocity_mm_s.conj()).real > AHEAD * speed * abs(off_mm)
    share = 1 - 0.5 / (1 + (speed / np.where(ahead, STIRRING_MM_S, MOVING_MM_S)) ** 2)
    accelerating = ACCELERATION_MM_S2 * share * brief_s * brief_s
    drifting = speed * (TIMING_S + elapsed_s / 5) + just_landed * LANDING_MM_S * (TIMING_S / 2 + brief_s)
    return np.asarray(PLACING_MM**2 + accelerating * accelerating + drifting * drifting)


def handover_mm2(trust: Array) -> Array:
    """Return what is added between two cameras, by the lesser of their trusts."""
    return np.asarray(np.minimum(PLACING_MM**2 / 4 / trust, WORST_PLACING_MM**2))

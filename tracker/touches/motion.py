"""The motion model: where a finger will be, and how unsure that is.

It goes on at its last velocity. The doubt is a normal distribution, and sums all that can move a finger from
there: the cameras' errors, their timing, and the hand's own acceleration.
"""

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


def predict(position_mm: complex, velocity_mm_s: complex | None, elapsed_s: float) -> complex:
    return (
        position_mm + velocity_mm_s * (elapsed_s if elapsed_s < HORIZON_S else HORIZON_S)
        if velocity_mm_s
        else position_mm
    )


def variance_mm2(velocity_mm_s: complex | None, elapsed_s: float, off_mm: complex) -> float:
    """`off_mm` goes from the prediction to a contact."""
    brief_s = elapsed_s if elapsed_s < SLOWEST_S else SLOWEST_S
    if velocity_mm_s is None:
        share, drifting = 1.0, LANDING_MM_S * (TIMING_S / 2 + abs(brief_s))
    else:
        speed = abs(velocity_mm_s)
        ahead = (off_mm * velocity_mm_s.conjugate()).real > AHEAD * speed * abs(off_mm)
        # From rest, a finger goes a t² / 2. On the move, its velocity is half a frame old too: twice that.
        share = 1 - 0.5 / (1 + (speed / (STIRRING_MM_S if ahead else MOVING_MM_S)) ** 2)
        drifting = speed * (TIMING_S + abs(elapsed_s) / 5)
    accelerating = ACCELERATION_MM_S2 * share * brief_s * brief_s
    return PLACING_MM * PLACING_MM + accelerating * accelerating + drifting * drifting


def handover_mm2(trust: float) -> float:
    """Return what is added between two cameras, by the lesser of their trusts."""
    return min(PLACING_MM**2 / 4 / trust, WORST_PLACING_MM**2)


def reach_mm(velocity_mm_s: complex | None, elapsed_s: float) -> float:
    """Return a quick bound on the gate, whatever the direction and the camera."""
    speed = LANDING_MM_S * 5 if velocity_mm_s is None else abs(velocity_mm_s)
    elapsed_s = abs(elapsed_s)
    accelerating = ACCELERATION_MM_S2 * SLOWEST_S * elapsed_s
    return GATE * (PLACING_MM + WORST_PLACING_MM + accelerating + speed * (TIMING_S + elapsed_s / 5))

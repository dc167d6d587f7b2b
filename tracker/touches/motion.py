"""The motion model: where a finger will be, and how unsure that is.

It goes on at its last velocity. The doubt is a normal distribution, and sums all that can move a finger from
there: the cameras' errors, their timing, and the hand's own acceleration.
"""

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


def predict(position_mm: complex, velocity_mm_s: complex | None, elapsed_s: float) -> complex:
    return (
        position_mm + velocity_mm_s * (elapsed_s if elapsed_s < HORIZON_S else HORIZON_S)
        if velocity_mm_s
        else position_mm
    )


def variances_mm2(velocity_mm_s: complex | None, elapsed_s: float) -> tuple[float, float]:
    """Return the doubt to the sides of the prediction and, no smaller, that ahead of it."""
    brief_s = elapsed_s if elapsed_s < SLOWEST_S else SLOWEST_S
    accelerating = ACCELERATION_MM_S2 * brief_s * brief_s
    if velocity_mm_s is None:
        drifting, aside, ahead = LANDING_MM_S * (TIMING_S / 2 + abs(brief_s)), accelerating, accelerating
    else:
        speed = abs(velocity_mm_s)
        drifting = speed * (TIMING_S + abs(elapsed_s) / 5)
        # From rest, a finger goes a t² / 2. On the move, its velocity is half a frame old too: twice that.
        aside = accelerating * (1 - 0.5 / (1 + speed * speed / MOVING_MM_S**2))
        ahead = accelerating * (1 - 0.5 / (1 + speed * speed / STIRRING_MM_S**2))
    either = PLACING_MM * PLACING_MM + drifting * drifting
    return either + aside * aside, either + ahead * ahead


def is_ahead(off_mm: complex, velocity_mm_s: complex | None) -> bool:
    """`off_mm` goes from the prediction to a contact."""
    along = off_mm / velocity_mm_s if velocity_mm_s else 0j
    return along.real > AHEAD * abs(along)


def handover_mm2(trust: float) -> float:
    """Return what is added between two cameras, by the lesser of their trusts."""
    return min(PLACING_MM**2 / 4 / trust, WORST_PLACING_MM2)

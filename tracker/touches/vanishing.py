"""Telling a finger that is hidden from one that has lifted. A lift is a click, and the other must not be."""

import numpy as np

from tracker.touches.data import Observation
from tracker.touches.finger import Sighting

COVER_SHARE = 0.8  # where a tip was, this much of its brightness all round is a palm
PALM = -1  # log odds. A click by a palm is worse than a lost one by a very flat thumb


def is_hidden(sighting: Sighting, observation: Observation) -> bool:
    """Whether a contact that is lost lies under a palm, has spread into one, or cannot be seen."""
    levels, per_grey, origin_px, spacing, _, upset, *_ = observation.glow
    last, firm = sighting.contact.candidate, sighting.firm
    point = last.centre_px - origin_px
    row, column = max(int(point.imag) // spacing, 0), max(int(point.real) // spacing, 0)
    rows = levels[row : row + 2] / per_grey
    around = rows[:, column : column + 2] - np.median(rows, axis=1, keepdims=True)  # flicker lifts whole rows
    covered = around.size and around.min() > COVER_SHARE * max(firm.height, firm.strength)
    spread = (
        other.palm > PALM and other.height > COVER_SHARE * firm.height
        for other in (each.candidate for each in observation.contacts)
        if abs(other.centre_px - last.centre_px) < spacing
    )
    return upset or bool(covered) or last.palm > PALM or any(spread)

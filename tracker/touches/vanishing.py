"""Telling a finger that is hidden from one that has lifted. A lift is a click, and the other must not be."""

import numpy as np

from tracker.data.fingers import Observation
from tracker.touches.finger import Sighting
from tracker.touches.scores import PALM

COVER_SHARE = 0.8  # where a tip was, this much of its brightness all round is a palm


def is_hidden(sighting: Sighting, observation: Observation) -> bool:
    """Whether a contact that is lost lies under a palm, or has spread into one."""
    levels, per_grey, origin_px, spacing, _ = observation.grid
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
    return bool(covered) or last.palm > PALM or any(spread)

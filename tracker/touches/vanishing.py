"""Telling a finger that is hidden from one that has lifted. A lift is a click, and the other must not be."""

from typing import Any

from tracker.types import Observation

COVER_SHARE = 0.8  # where a tip was, this much of its brightness all round is a palm


def is_hidden(last: Any, observation: Observation) -> bool:
    """Whether a contact that is lost lies under a palm, has spread into one, or cannot be seen."""
    grey, origin_px, spacing, upset = observation.glow
    candidate, others = last["candidate"], observation.contacts["candidate"]
    point = candidate["centre_px"] - origin_px
    row, column = max(int(point.imag) // spacing, 0), max(int(point.real) // spacing, 0)
    around = grey[row : row + 2, column : column + 2]
    covered = around.size and around.min() > COVER_SHARE * max(candidate["height"], candidate["strength"])
    near = abs(others["centre_px"] - candidate["centre_px"]) < spacing
    spread = near & (others["palm"] > 0) & (others["height"] > COVER_SHARE * candidate["height"])
    return bool(upset or covered or spread.any())

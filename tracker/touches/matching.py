"""Which of a camera's contacts continues which finger."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from tracker.touches.motion import GATE
from tracker.types import Array

FUSED_MM = (8, 16)  # fingers this far apart may show as one contact; nearer, it is one finger


def match(apart_mm: Array, variance_mm2: Array, scores: Array) -> tuple[Array, Array]:
    """Return the likeliest pairs, as indices of fingers (the rows) and of contacts (the columns)."""
    surprise = apart_mm * apart_mm / variance_mm2
    # The log of the normal density, and of the chance that the contact is a fingertip at all.
    gain = 100 - 0.5 * surprise - np.log(variance_mm2) + np.minimum(scores, 0)
    gain *= surprise < GATE**2
    rows, columns = linear_sum_assignment(gain, maximize=True)
    paired = gain[rows, columns] > 0
    return rows[paired], columns[paired]


def share_fused(expected_mm: Array, missing: Array, rows: Array, found: Array) -> tuple[Array, Array]:
    """Where one contact stands midway between two fingers, give each its part of it.

    If one of the two had lifted, the contact would stand where the other is expected.
    """
    for row in missing:
        half = (expected_mm[row] - expected_mm[rows]) / 2
        off_middle, apart = abs(found["centre_mm"] - expected_mm[rows] - half), 2 * abs(half)
        for other in ((FUSED_MM[0] < apart) & (apart < FUSED_MM[1]) & (off_middle < apart / 4)).nonzero()[0][
            :1
        ]:
            rows, found = np.append(rows, row), np.append(found, found[other])
            found["centre_mm"][[other, -1]] += [-half[other], half[other]]
            found["trust"][[other, -1]] /= 100
    return rows, found

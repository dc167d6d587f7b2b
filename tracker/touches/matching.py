"""Which of a camera's contacts continues which finger."""

import math
from bisect import bisect
from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from tracker.touches import motion
from tracker.touches.finger import Finger
from tracker.types import Contact

FUSED_MM = (8, 16)  # fingers this far apart may show as one contact; nearer, it is one finger
ANY_PAIR = 100  # in logs: more than any cost, so that as many are paired as can be


def match(
    fingers: Sequence[Finger],
    expected_mm: Sequence[complex],
    contacts: Sequence[Contact],
    camera: int,
    t: float,
) -> dict[int, int]:
    """Return the likeliest pairs: the index of a contact for the index of each finger that has one."""
    across = sorted([(each.centre_mm.real, column) for column, each in enumerate(contacts)])
    lefts, doubts, alone = [x_mm for x_mm, _ in across], {}, (camera,)
    for row, finger in enumerate(fingers):
        expected, velocity = expected_mm[row], finger.velocity_mm_s
        aside_mm2, ahead_mm2 = motion.variances_mm2(velocity, t - finger.t)
        reach_mm, x_mm = motion.GATE * math.sqrt(ahead_mm2 + motion.WORST_PLACING_MM2), expected.real
        for _, column in across[bisect(lefts, x_mm - reach_mm) : bisect(lefts, x_mm + reach_mm)]:
            off_mm = contacts[column].centre_mm - expected
            if (apart_mm := abs(off_mm)) < reach_mm:
                variance_mm2 = ahead_mm2 if motion.is_ahead(off_mm, velocity) else aside_mm2
                if finger.cameras != alone:
                    variance_mm2 += motion.handover_mm2(min(finger.trust, contacts[column].trust))
                if (surprise := apart_mm * apart_mm / variance_mm2) < motion.GATE**2:
                    doubts[row, column] = surprise, variance_mm2
    pairs = dict(doubts.keys())
    if len(set(pairs.values())) == len(doubts):  # none is contested
        return pairs
    gains = np.zeros((len(fingers), len(contacts)))
    for (row, column), (surprise, variance_mm2) in doubts.items():
        # The logs of the normal density, and of the chance that the contact is a fingertip at all.
        gains[row, column] = ANY_PAIR - surprise / 2 - math.log(variance_mm2) + min(contacts[column].score, 0)
    best = np.transpose(linear_sum_assignment(gains, maximize=True)).tolist()
    return {row: column for row, column in best if (row, column) in doubts}


def share_fused(row: int, expected_mm: Sequence[complex], found: dict[int, Contact]) -> None:
    """If a contact stands midway between this finger and another, give each its part of it.

    If one of the two had lifted, the contact would stand where the other is expected.
    """
    for other, contact in found.items():
        half = (expected_mm[row] - expected_mm[other]) / 2
        off_middle = abs(contact.centre_mm - expected_mm[other] - half)
        if FUSED_MM[0] < 2 * abs(half) < FUSED_MM[1] and off_middle < abs(half) / 2:
            for index, way in ((row, half), (other, -half)):
                found[index] = contact._replace(centre_mm=contact.centre_mm + way, trust=contact.trust / 100)
            return

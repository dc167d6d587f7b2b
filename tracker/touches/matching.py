"""Which of a camera's contacts continues which finger."""

import math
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
    centres_mm, doubts = list(enumerate([contact.centre_mm for contact in contacts])), {}
    for row, (finger, expected) in enumerate(zip(fingers, expected_mm, strict=True)):
        velocity, elapsed_s = finger.velocity_mm_s, t - finger.t
        reach_mm = motion.reach_mm(velocity, elapsed_s)
        for column, centre_mm in centres_mm:
            if (apart_mm := abs(centre_mm - expected)) < reach_mm:
                variance_mm2 = motion.variance_mm2(velocity, elapsed_s, centre_mm - expected)
                if finger.cameras != (camera,):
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

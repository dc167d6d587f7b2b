"""Which of a camera's contacts continues which finger."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from tracker.touches.finger import Finger
from tracker.types import Contact, Flaw, Observation

FADED = 0.5  # a contact below this share of its best may be the rim of a palm by now
FUSED_MM = (8, 16)  # fingers this far apart may show as one contact; nearer, it is one finger
ECHO_MM = 25  # how far a camera may misplace a finger where it is least trusted
COVER_SHARE = 0.8  # where a tip was, this much of its brightness all round is a palm
SWOLLEN_SHARE = 0.3  # a tip that turns broad and dims by less than this has not lifted


def match(fingers: list[Finger], expected_mm: list[complex], observation: Observation) -> dict[int, int]:
    """Return the index of a contact for the index of each finger that has one."""
    centres_mm, gains = list(enumerate(contact.centre_mm for contact in observation.contacts)), {}
    for row, (finger, expected) in enumerate(zip(fingers, expected_mm, strict=True)):
        gate_mm = finger.gate_mm(observation.t)
        for column, centre in centres_mm:
            if (distance_mm := abs(centre - expected)) < gate_mm:
                gains[row, column] = 1 - (distance_mm / gate_mm) ** 2
    pairs = dict(gains.keys())
    if len(set(pairs.values())) < len(gains):  # some are contested
        table = np.zeros((len(fingers), len(centres_mm)))
        table[*zip(*gains, strict=True)] = list(gains.values())
        best = np.transpose(linear_sum_assignment(table, maximize=True)).tolist()
        pairs = {row: column for row, column in best if (row, column) in gains}
    return {row: column for row, column in pairs.items() if _fits(fingers[row], observation, column)}


def _fits(finger: Finger, observation: Observation, index: int) -> bool:
    contact = observation.contacts[index]
    if observation.camera not in finger.last_seen:
        return contact.flaw in (None, Flaw.UNSETTLED)
    doubtful = (
        contact.candidate.weak
        or contact.candidate.strength < FADED * finger.strongest[observation.camera].strength
    )
    return not doubtful or contact.flaw not in (Flaw.BROAD, Flaw.HOLE)


def is_echo(contact: Contact, observation: Observation, finger: Finger) -> bool:
    """Whether a spare contact is this finger again."""
    distance_mm = abs(finger.predict(observation.t) - contact.centre_mm)
    if observation.camera in finger.seen:  # a tip that spreads has a ring of weak peaks
        weak = contact.candidate.strength < FADED * finger.strongest[observation.camera].strength
        return distance_mm < FUSED_MM[weak]
    return distance_mm < ECHO_MM and any(
        4 * min(other.trust, contact.trust) < max(other.trust, contact.trust)
        for other, _ in finger.seen.values()
    )


def share_fused(
    fingers: list[Finger], expected_mm: list[complex], contacts: dict[int, Contact], camera: int
) -> None:
    """Where one contact stands midway between two fingers, give each its part of it.

    If one of the two had lifted, the contact would stand where the other is expected.
    """
    for index, finger in enumerate(fingers):
        if index in contacts or camera not in finger.seen:
            continue
        for other, contact in list(contacts.items()):
            half = (expected_mm[index] - expected_mm[other]) / 2
            off_middle = abs(contact.centre_mm - expected_mm[other] - half)
            if FUSED_MM[0] < 2 * abs(half) < FUSED_MM[1] and off_middle < abs(half) / 2:
                contacts[index] = contact._replace(
                    centre_mm=contact.centre_mm + half, trust=contact.trust / 100
                )
                contacts[other] = contact._replace(
                    centre_mm=contact.centre_mm - half, trust=contact.trust / 100
                )
                break


def is_covered(finger: Finger, observation: Observation) -> bool:
    """Whether a finger that this camera has lost is hidden, and not lifted."""
    last, best = finger.last_seen[observation.camera][0].candidate, finger.strongest[observation.camera]
    grey, origin_px, spacing, unsettled = observation.glow
    point = last.centre_px - origin_px
    row, column = max(int(point.imag) // spacing, 0), max(int(point.real) // spacing, 0)
    around = grey[row : row + 2, column : column + 2]
    covered = around.size and around.min() > COVER_SHARE * max(last.height, last.strength)
    swollen = (
        other.candidate.height > best.height - SWOLLEN_SHARE * best.strength
        and other.flaw in (Flaw.BROAD, Flaw.LARGE)
        for other in observation.contacts
        if abs(other.candidate.centre_px - last.centre_px) < spacing
    )
    return unsettled or bool(covered) or any(swollen)

"""A broad contact has several peaks, each of which has been pulled to its middle. They are joined here."""

import math
from operator import attrgetter

from tracker.touches.data import Contact

TWIN_FINGERS = 0.6  # two peaks that are pulled this near are one contact
TWIN_WIDTHS = 0.5  # and so are two within this share of its width
WIDEST_FINGERS = 3  # no contact that is followed is wider

ACROSS = attrgetter("centre_mm.real")


def without_twins(contacts: list[Contact], least_score: float, finger_mm: float) -> list[Contact]:
    """Return them from left to right. Of twins, the one with the best score stands for the rest."""
    contacts.sort(key=ACROSS)
    farthest_mm, pairs = TWIN_WIDTHS * WIDEST_FINGERS * finger_mm, []
    for left in range(len(contacts)):
        one = contacts[left]
        if one.score <= least_score:
            continue
        for right in range(left + 1, len(contacts)):
            other = contacts[right]
            if (off_mm := other.centre_mm - one.centre_mm).real >= farthest_mm:
                break
            if other.score > least_score and abs(off_mm) < farthest_mm:
                width = max(_width(one), _width(other))
                if abs(off_mm) < max(TWIN_WIDTHS * width, TWIN_FINGERS) * finger_mm:
                    pairs.append((left, right) if one.score >= other.score else (right, left))
    return _grouped(contacts, pairs) if pairs else contacts


def _grouped(contacts: list[Contact], pairs: list[tuple[int, int]]) -> list[Contact]:
    """`pairs` are indices, with the better twin first."""
    groups = {index: [contact] for index, contact in enumerate(contacts)}
    for better, worse in sorted(pairs, key=lambda pair: -contacts[pair[0]].score):
        if better in groups and worse in groups:
            groups[better] += groups.pop(worse)
    return sorted([_joined(group) if len(group) > 1 else group[0] for group in groups.values()], key=ACROSS)


def _width(contact: Contact) -> float:
    return math.sqrt(8 * contact.candidate.spread)


def _joined(twins: list[Contact]) -> Contact:
    weights = [each.candidate.strength**2 / (1 + math.exp(-each.score)) for each in twins]
    centre_mm = sum(weight * each.centre_mm for weight, each in zip(weights, twins, strict=True))
    return Contact(twins[0].candidate, centre_mm / sum(weights), twins[0].trust, twins[0].score)

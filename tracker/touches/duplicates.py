"""A broad contact has several peaks, each of which has been moved to its middle. They are joined here."""

import math

from tracker.data.fingers import Contact
from tracker.touches.scores import HOPELESS
from tracker.touches.sizes import SAME_WIDTHS, WIDEST_FINGERS


def without_duplicates(contacts: list[Contact], finger_mm: float) -> list[Contact]:
    """Return them from left to right. Of duplicates, the one with the best score stands for the rest."""
    contacts.sort(key=_across)
    farthest_mm, pairs = SAME_WIDTHS * WIDEST_FINGERS * finger_mm, []
    for left in range(len(contacts)):
        one: Contact = contacts[left]
        if one.score <= HOPELESS:
            continue
        for right in range(left + 1, len(contacts)):
            other: Contact = contacts[right]
            if (off_mm := other.centre_mm - one.centre_mm).real >= farthest_mm:
                break
            if other.score > HOPELESS and abs(off_mm) < farthest_mm:
                width = max(_width(one), _width(other))
                if abs(off_mm) < SAME_WIDTHS * width * finger_mm:
                    pairs.append((left, right) if one.score >= other.score else (right, left))
    return _grouped(contacts, pairs) if pairs else contacts


def _grouped(contacts: list[Contact], pairs: list[tuple[int, int]]) -> list[Contact]:
    """`pairs` are indices, with the better one first."""
    groups = {index: [contact] for index, contact in enumerate(contacts)}
    for better, worse in sorted(pairs, key=lambda pair: -contacts[pair[0]].score):
        if better in groups and worse in groups:
            groups[better] += groups.pop(worse)
    return sorted([_joined(group) if len(group) > 1 else group[0] for group in groups.values()], key=_across)


def _across(contact: Contact) -> float:
    return contact.centre_mm.real


def _width(contact: Contact) -> float:
    return math.sqrt(8 * contact.candidate.spread)


def _joined(peaks: list[Contact]) -> Contact:
    weights = [each.candidate.strength**2 / (1 + math.exp(-each.score)) for each in peaks]
    centre_mm = sum(weight * each.centre_mm for weight, each in zip(weights, peaks, strict=True))
    twin, main = [peaks[index] for index in sorted(range(len(peaks)), key=weights.__getitem__)[-2:]]
    places_mm = centre_mm / sum(weights), main.peak_mm, twin.peak_mm
    return Contact(main.candidate, *places_mm, main.trust, peaks[0].score, main.log_ratio, main.is_faint)

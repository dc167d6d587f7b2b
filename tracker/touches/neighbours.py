"""Two touches that lie against each other. In one picture they can look like one long pad.

`found` has the contact of each finger that has one, by its index among the forecasts.
"""

from tracker.data.fingers import Contact
from tracker.touches.motion import Forecast
from tracker.touches.sizes import NEAREST_MM

UNDONE = 0.7  # not all the way: the band-pass pushes two close peaks a little apart


def keep_apart(expected: list[Forecast], found: dict[int, Contact]) -> None:
    """Each one's centre was drawn from its peak towards the other, as on one pad. Undo that."""
    for row in found:
        contact: Contact = found[row]
        drawn_mm = contact.centre_mm - contact.peak_mm
        if abs(drawn_mm) < NEAREST_MM / 8 or not expected[row].is_touch:
            continue
        for other in found:
            way_mm = found[other].peak_mm - contact.peak_mm
            if expected[other].is_touch and 0 < abs(way_mm) < 2 * NEAREST_MM:
                towards_mm = way_mm * max((drawn_mm / way_mm).real, 0)
                found[row] = _moved(contact, contact.centre_mm - UNDONE * towards_mm)
                break


def share_merged(row: int, expected: list[Forecast], found: dict[int, Contact], finger_mm2: float) -> None:
    """If another touch's contact is long, and ends where this one was lost, give each an end of it."""
    lost = expected[row]
    for other, contact in found.items():
        if not expected[other].is_touch:
            continue
        own_mm, others_mm = _ends(contact, finger_mm2)
        if ((lost.last_mm - expected[other].last_mm) * (own_mm - others_mm).conjugate()).real < 0:
            own_mm, others_mm = others_mm, own_mm
        off_mm = min(abs(lost.place_mm - own_mm), abs(lost.last_mm - own_mm))
        if off_mm < NEAREST_MM < 2 * abs(own_mm - others_mm):
            found[row], found[other] = _moved(contact, own_mm), _moved(contact, others_mm)
            return


def _ends(contact: Contact, finger_mm2: float) -> tuple[complex, complex]:
    """Its two peaks, or else the middles of two round pads that would fill its outline."""
    spread, stretch = contact.candidate.spread, contact.candidate.stretch
    if contact.twin_mm != contact.peak_mm or stretch == 0:
        return contact.peak_mm, contact.twin_mm
    long_mm, short_mm = [(2 * abs(spread + way * abs(stretch)) * finger_mm2) ** 0.5 for way in (1, -1)]
    half_mm = (stretch / abs(stretch)) ** 0.5 * (long_mm - short_mm)
    return contact.centre_mm + half_mm, contact.centre_mm - half_mm


def _moved(contact: Contact, to_mm: complex) -> Contact:
    looks = contact.trust, contact.score, contact.log_ratio, contact.is_faint
    return Contact(contact.candidate, to_mm, to_mm, to_mm, *looks)

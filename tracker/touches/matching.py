"""Which of a camera's contacts continues which finger."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from tracker.data.fingers import Contact
from tracker.touches.motion import Forecast
from tracker.touches.sizes import FUSED_MM, NEAREST_MM

ANY_PAIR = 100  # in logs: more than any cost, so that as many are paired as can be


def match(expected: list[Forecast], contacts: list[Contact]) -> dict[int, int]:
    """Return the likeliest pairs: the index of a contact for the index of each finger that has one.

    The contacts run from left to right.
    """
    likely, pairs = [], {}
    for row in range(len(expected)):
        forecast = expected[row]
        first = _first_beyond(contacts, forecast.place_mm.real - forecast.reach_mm)
        for column in range(first, _first_beyond(contacts, forecast.place_mm.real + forecast.reach_mm)):
            if forecast.admits(contacts[column]):
                likely.append((row, column))
                pairs[row] = column
    return pairs if len(set(pairs.values())) == len(likely) else _settled(likely, expected, contacts)


def _first_beyond(contacts: list[Contact], x_mm: float) -> int:
    """It is `bisect`, whose calls of a key would cost more than all the rest."""
    low, high = 0, len(contacts)
    while low < high:
        middle = (low + high) // 2
        if contacts[middle].centre_mm.real <= x_mm:
            low = middle + 1
        else:
            high = middle
    return low


def _settled(
    likely: list[tuple[int, int]], expected: list[Forecast], contacts: list[Contact]
) -> dict[int, int]:
    """Choose among pairs that share a finger or a contact."""
    gains = np.zeros((len(expected), len(contacts)))
    for row, column in likely:
        forecast, contact = expected[row], contacts[column]
        # The score stands for the log of the chance that the contact is a fingertip at all.
        gains[row, column] = ANY_PAIR + forecast.log_density(contact) + min(contact.score, 0)
    rows, columns = linear_sum_assignment(gains, maximize=True)
    paired = gains[rows, columns] > 0
    return dict(zip(rows[paired].tolist(), columns[paired].tolist(), strict=True))


def share_fused(row: int, expected: list[Forecast], found: dict[int, Contact]) -> None:
    """If a contact stands midway between this finger and another, give each its part of it.

    If one of the two had lifted, the contact would stand where the other is expected.
    """
    for other, contact in found.items():
        half = (expected[row].place_mm - expected[other].place_mm) / 2
        off_middle = abs(contact.centre_mm - expected[other].place_mm - half)
        if off_middle < abs(half) / 2 and NEAREST_MM < 2 * abs(half) < FUSED_MM:
            for index, way in ((row, half), (other, -half)):
                found[index] = Contact(
                    contact.candidate, contact.centre_mm + way, contact.trust / 100, contact.score
                )
            return

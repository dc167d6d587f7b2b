"""Which of a camera's contacts continues which finger."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from tracker.data.fingers import Contact
from tracker.touches.motion import Forecast

ANY_PAIR = 14  # in logs: more than any pair within a gate costs
TOUCH_FIRST = 0.15  # what a track that is no touch counts for, so that it takes no touch's contact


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
        gain = ANY_PAIR + forecast.log_density(contact) + min(contact.score, 0) / 4
        gains[row, column] = gain if forecast.is_touch else TOUCH_FIRST * gain
    rows, columns = linear_sum_assignment(gains, maximize=True)
    paired = gains[rows, columns] > 0
    return dict(zip(rows[paired].tolist(), columns[paired].tolist(), strict=True))

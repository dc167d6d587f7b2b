"""Which of a camera's contacts continues which finger."""

from tracker.data.fingers import Contact
from tracker.support.pairing import best_pairs
from tracker.touches.motion import Forecast

ANY_PAIR = 14  # in logs: more than any pair within a gate costs
TOUCH_FIRST = 0.15  # what a track that is no touch counts for, so that it takes no touch's contact


def match(expected: list[Forecast], contacts: list[Contact]) -> dict[int, int]:
    """Return the likeliest pairs: the index of a contact for the index of each finger that has one."""
    likely = [(row, column) for row, each in enumerate(expected) for column in each.admitted(contacts)]
    pairs = dict(likely)
    return pairs if len(set(pairs.values())) == len(likely) else _settled(likely, expected, contacts)


def _settled(
    likely: list[tuple[int, int]], expected: list[Forecast], contacts: list[Contact]
) -> dict[int, int]:
    """Choose among pairs that share a finger or a contact."""
    gains = {}
    for row, column in likely:
        forecast, contact = expected[row], contacts[column]
        # The score stands for the log of the chance that the contact is a fingertip at all.
        gain = ANY_PAIR + forecast.log_density(contact) + min(contact.score, 0) / 4
        gains[row, column] = gain if forecast.is_touch else TOUCH_FIRST * gain
    return best_pairs(gains)

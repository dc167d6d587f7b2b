"""What numpy has too, but with more overhead than a frame can spare."""

from tracker.types import Array


def median(values: Array) -> float:
    """Of an even number, it is the upper of the middle two."""
    ordered = values.flatten()
    ordered.partition(middle := len(ordered) // 2)
    return float(ordered[middle])

"""Scoring the peaks of all the cameras together, which takes hardly longer than those of one."""

from collections.abc import Callable

from tracker.detect.contours.features import Readings, measure
from tracker.detect.contours.scorer import Scorer
from tracker.types import Array


class Batch:
    """Collects readings until the first of them is asked for."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._waiting: list[Readings] = []
        self._scored: list[Array] = []

    def add(self, readings: Readings) -> Callable[[], Array]:
        """Return a function that gives their candidates."""
        if self._scored:
            self._waiting, self._scored = [], []
        waiting, scored = self._waiting, self._scored
        start = sum(each.pixels.shape[1] for each in waiting)
        waiting.append(readings)

        def candidates() -> Array:
            if not scored:
                scored.append(self._scorer.candidates(measure(waiting)))
            return scored[0][start : start + readings.pixels.shape[1]]

        return candidates

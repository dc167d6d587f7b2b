"""Rates and percentiles, in memory that does not grow."""

import math
import time
from collections import Counter, deque

STEP = 1.02  # between one bin of durations and the next


class Durations:
    """Percentiles of everything so far, to 1 %, and of the recent past."""

    def __init__(self) -> None:
        self._all: Counter[int] = Counter()
        self._recent: deque[int] = deque(maxlen=600)

    def add(self, seconds: float) -> None:
        step = round(math.log(max(seconds * 1000, 1e-3), STEP))
        self._all[step] += 1
        self._recent.append(step)

    @property
    def count(self) -> int:
        return self._all.total()

    def overall_ms(self) -> dict[str, float]:
        return _percentiles(dict(self._all))

    def recent_ms(self) -> dict[str, float]:
        return _percentiles(Counter(self._recent.copy()))


def _percentiles(bins: dict[int, int]) -> dict[str, float]:
    found: dict[str, float] = {}
    total, below = sum(bins.values()), 0
    for step, count in sorted(bins.items()):
        below += count
        for name, share in (("median", 0.5), ("p99", 0.99), ("worst", 1)):
            if below >= share * total:
                found.setdefault(name, round(STEP**step, 2))
    return found


def describe(percentiles_ms: dict[str, float]) -> str:
    return ", ".join(f"{name} {ms:.2f} ms" for name, ms in percentiles_ms.items()) or "not measured yet"


class Rate:
    """How often something has happened lately."""

    WINDOW_S = 2

    def __init__(self) -> None:
        self._ticks: deque[float] = deque(maxlen=4096)

    def tick(self) -> None:
        self._ticks.append(time.monotonic())

    def per_second(self) -> float:
        now = time.monotonic()
        recent = [then for then in self._ticks.copy() if now - then < self.WINDOW_S]
        return round((len(recent) - 1) / (now - recent[0]), 1) if recent and now > recent[0] else 0.0


class Pulse:
    """A loop's rate, as a tap at a random moment finds it: a long gap counts for all its length.

    `slow_hz` is the better of the last two periods' rates, so that one hiccup does not show.
    """

    PERIOD_S = 2

    def __init__(self) -> None:
        self.slow_hz = self._last_hz = math.inf
        self._at: float | None = None
        self._span_s = self._squares = 0.0

    def tick(self, now: float) -> None:
        gap_s, self._at = now - (self._at or now), now
        self._span_s, self._squares = self._span_s + gap_s, self._squares + gap_s * gap_s
        if self._span_s >= self.PERIOD_S:
            before_hz, self._last_hz = self._last_hz, self._span_s / self._squares
            self.slow_hz, self._span_s, self._squares = max(before_hz, self._last_hz), 0, 0

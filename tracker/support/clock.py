"""Callers' timestamps, made safe to subtract."""

import math
from collections.abc import Sequence
from typing import Any

from tracker.errors import InputError
from tracker.types import Array

LONGEST_STEP_S = 0.25  # long enough to count as silence, too short to age a finger into the background
USUAL_STEP_S = 1 / 60  # what a jump of the clock is taken for: one frame


def one_for_each(t: Any, count: int) -> list[float]:
    try:
        times = [float(each) for each in t] if hasattr(t, "__len__") else [float(t)] * count
    except (TypeError, ValueError):
        times = [math.nan]
    if len(times) != count or not all(map(math.isfinite, times)):
        raise InputError(f"t must be a time in seconds, or one for each of the {count} cameras.")
    return times


class SteadyClock:
    """Follows the timestamps, but steps over a jump backwards or far ahead."""

    def __init__(self) -> None:
        self._offset_s, self.now = 0.0, -math.inf
        self._framed: dict[int, float] = {}

    def steady(self, times: Sequence[float], frames: Sequence[Array | None]) -> list[float]:
        """Return times at which each camera's frames follow one another."""
        newest = (latest := max(times)) + self._offset_s
        if self.now == -math.inf:
            self._offset_s = -newest
        elif newest > self.now + LONGEST_STEP_S:
            self._offset_s += self.now + LONGEST_STEP_S - newest
        elif newest < self.now - LONGEST_STEP_S or self._repeats(times, frames):
            self._offset_s += self.now + USUAL_STEP_S - newest
        self.now, steady = max(self.now, latest + self._offset_s), []
        for camera, t in enumerate(times):
            steady.append(max(t + self._offset_s, self.now - LONGEST_STEP_S / 2))
            if frames[camera] is not None:
                self._framed[camera] = steady[camera]
        return steady

    def _repeats(self, times: Sequence[float], frames: Sequence[Array | None]) -> bool:
        for camera, last in self._framed.items():
            if frames[camera] is not None and times[camera] + self._offset_s <= last:
                return True
        return False

"""Callers' timestamps, made safe to subtract."""

import math
from collections.abc import Sequence

LONGEST_STEP_S = 0.25  # long enough to count as silence, too short to age a finger into a crumb
USUAL_STEP_S = 1 / 60


class SteadyClock:
    """Follows the timestamps, but steps over a jump backwards or far ahead."""

    def __init__(self) -> None:
        self._offset_s = 0.0
        self._framed: dict[int, float] = {}
        self.now = -math.inf

    def advance(self, times: Sequence[float], cameras: Sequence[int]) -> list[float]:
        """Return steady times for all cameras. Those listed have a new frame."""
        newest = max(times) + self._offset_s
        if self.now == -math.inf:
            self._offset_s = -newest
        elif newest > self.now + LONGEST_STEP_S:
            self._offset_s += self.now + LONGEST_STEP_S - newest
        elif newest < self.now - LONGEST_STEP_S or any(
            times[camera] + self._offset_s <= self._framed.get(camera, -math.inf) for camera in cameras
        ):
            self._offset_s += self.now + USUAL_STEP_S - newest
        self.now = max(self.now, max(times) + self._offset_s)
        steady = [max(t + self._offset_s, self.now - LONGEST_STEP_S / 2) for t in times]
        for camera in cameras:
            self._framed[camera] = steady[camera]
        return steady

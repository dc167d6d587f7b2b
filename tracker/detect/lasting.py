"""How the empty surface has looked over the last minutes.

The background is quick to learn and to forget, so a sleeve or a palm can wipe a lamp's reflection out of it.
When that comes back, only a longer memory can tell it from a finger.
"""

import math

import cv2

from tracker.data.pictures import Lasting
from tracker.detect.binarize.layout import GREY, Layout
from tracker.types import Array

MEMORY_S = 300  # longer than people lean on a table
FIRST_S = 0.3  # what the first background took to learn
LONGEST_PAUSE_S, PAUSE_SHARE = 2, 1 / 8  # between samples; the second is of its age


class LongMemory:
    """The mean of one camera's backgrounds. They hold no finger, so a worn button never sinks in."""

    view: Lasting | None

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.restart()

    def restart(self) -> None:
        self.view, self._age_s, self._learnt_at = None, 0.0, -math.inf

    def is_due(self, t: float) -> bool:
        return t - self._learnt_at > min(PAUSE_SHARE * self._age_s, LONGEST_PAUSE_S)

    def learn(self, background: Array, t: float) -> None:
        step_s = min(t - self._learnt_at, 2 * LONGEST_PAUSE_S) if self.view else FIRST_S
        self._age_s, self._learnt_at = min(self._age_s + step_s, MEMORY_S), t
        layout, share = self._layout, step_s / self._age_s
        before = self.view.grey if self.view else background
        mean = cv2.addWeighted(background, share / GREY, before, 1 - share, 0, dtype=cv2.CV_32F)
        self.view = Lasting(mean, layout.origin, layout.blur, layout.reach, layout.dark)

"""The part of a recording that is reviewed."""

import itertools
import math
from collections.abc import Iterator

from tracker.capture.recording import Recording
from tracker.capture.replay import Replay
from tracker.errors import InputError
from tracker.pipeline import AFRESH
from tracker.teaching.learner import Progress
from tracker.types import FrameSet

LONGEST_S = 900  # its tables then take some hundred megabytes
TOO_LONG = f"A review takes up to {LONGEST_S} s. Choose a part, with --start and --seconds."


class Excerpt:
    """It can be played again. One that starts later is tracked afresh from there."""

    def __init__(self, source: Replay | Recording, start: float = 0, seconds: float | None = None) -> None:
        self._source, self._start, self._most_s = source, start, math.inf if seconds is None else seconds
        self._seconds = min(source.length / source.fps - start, self._most_s)
        self.checkpoint = source.checkpoint if source.checkpoint and not start else AFRESH
        self.on_progress: Progress = lambda share: None
        if self._seconds > LONGEST_S:
            raise InputError(TOO_LONG)

    def __iter__(self) -> Iterator[FrameSet]:
        for frame_set in itertools.dropwhile(lambda each: max(each.times) < self._start, self._source):
            if (played_s := max(frame_set.times) - self._start) > self._most_s:
                return
            if played_s > LONGEST_S:  # a file may not know its length
                raise InputError(TOO_LONG)
            self.on_progress(min(played_s / max(self._seconds, 1), 1))
            yield frame_set

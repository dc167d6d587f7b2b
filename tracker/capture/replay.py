"""Recorded cameras, paired by their timestamps. No frame is skipped."""

import logging
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from tracker.capture.clips import Clip, Frames
from tracker.types import Frame, FrameSet

log = logging.getLogger(__name__)

LONGEST_WAIT_S = 1  # a recording's clock may jump


class Replay:
    """A clip for each camera, as a source of frame sets."""

    checkpoint = None

    def __init__(self, clips: Sequence[Clip]) -> None:
        """Cameras may share a clip, which is then read once."""
        self._clips, self.cameras = list(dict.fromkeys(clips)), len(clips)
        self._sources = [self._clips.index(clip) for clip in clips]
        self.fps = max(clip.fps for clip in clips)
        self.length = round(max(clip.length / clip.fps for clip in clips) * self.fps)

    def __iter__(self) -> Iterator[FrameSet]:
        streams = [_timed(clip) for clip in self._clips]
        heads, warned = [next(stream, None) for stream in streams], False
        while any(heads):
            first = min(head[0] for head in heads if head)
            if not (all(heads) or warned):
                ended, warned = self._clips[heads.index(None)], True
                log.warning(
                    "%s ends at %.2f s, before the others. They play on without it.", ended.path, first
                )
            due = [head if head and head[0] - first < 0.4 / self.fps else None for head in heads]
            times, frames = zip(*(due[source] or (first, None) for source in self._sources), strict=True)
            yield FrameSet(list(frames), list(times))
            heads = [
                next(stream, None) if used else head
                for stream, head, used in zip(streams, heads, due, strict=True)
            ]


def _timed(clip: Clip) -> Iterator[tuple[float, Frame | None]]:
    for number, (t, frame) in enumerate(_ahead(clip.frames())):
        if frame is None:
            log.warning("Frame %d of %s is damaged, and is left out.", number, clip.path)
        yield t, frame


def _ahead(frames: Frames) -> Iterator[tuple[float, Frame | None]]:
    """Read the next frame while this one is tracked."""
    with ThreadPoolExecutor(1) as reader:
        pending = reader.submit(next, frames, None)
        while item := pending.result():
            pending = reader.submit(next, frames, None)
            yield item


class Pace:
    """Holds each moment of a recording back until it is due."""

    def __init__(self) -> None:
        self._due: float | None = None
        self._t = 0.0

    def wait(self, t: float) -> None:
        now, step_s = time.monotonic(), min(max(t - self._t, 0), LONGEST_WAIT_S)
        self._due, self._t = now if self._due is None else max(self._due + step_s, now - LONGEST_WAIT_S), t
        time.sleep(max(self._due - now, 0))


def paced(frame_sets: Iterable[FrameSet]) -> Iterator[FrameSet]:
    pace = Pace()
    for frame_set in frame_sets:
        pace.wait(max(frame_set.times))
        yield frame_set

"""Trying cameras: all at once, since they may share a bus."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from tracker.capture.feed import Feed
from tracker.capture.live import LiveCameras
from tracker.config import Camera, Config
from tracker.support.logs import muted
from tracker.types import Frame, Size

MEASURE_S = 1.5


class Trial(NamedTuple):
    """What one camera did when it was tried."""

    problem: str | None
    size: Size | None
    fps: float  # as measured
    set_fps: float | None  # as the camera says
    other_fps: float | None  # by its own clock, if that belies it
    format: str
    ignored: Sequence[str]  # the settings that did not take
    frame: Frame | None


def is_side_by_side(size: Size) -> bool:
    """No single sensor is this wide."""
    return size[0] >= 2.4 * size[1]


def try_cameras(cameras: Sequence[Camera]) -> list[Trial]:
    if not cameras:
        return []
    with muted(), LiveCameras(Config(camera=list(cameras)), patient=True) as live:
        live.wait_for_all()
        frames: dict[int, Frame] = {}
        if any(feed.size for feed in live.feeds):
            for frame_set in itertools.takewhile(lambda frame_set: max(frame_set.times) < MEASURE_S, live):
                frames |= {index: frame for index, frame in enumerate(frame_set.frames) if frame is not None}
        return [_trial(feed, frames.get(index)) for index, feed in enumerate(live.feeds)]


def _trial(feed: Feed, frame: Frame | None) -> Trial:
    grabber, fps = feed.grabber, feed.rate.per_second()
    if not grabber:
        return Trial(feed.problem, feed.size, fps, None, None, "", [], frame)
    ignored = [*grabber.ignored.values()]
    return Trial(feed.problem, feed.size, fps, grabber.fps, grabber.other_fps, grabber.format, ignored, frame)

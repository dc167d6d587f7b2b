"""Trying cameras: all at once, since they may share a bus."""

from collections.abc import Sequence
from typing import NamedTuple

from tracker.capture.live import LiveCameras
from tracker.config import Camera, Config
from tracker.logs import muted
from tracker.types import Size

MEASURE_S = 1.5


class Trial(NamedTuple):
    problem: str | None
    size: Size | None
    fps: float
    format: str
    ignored: Sequence[str]  # the settings that did not take


def try_cameras(cameras: Sequence[Camera]) -> list[Trial]:
    if not cameras:
        return []
    with muted(), LiveCameras(Config(camera=list(cameras)), patient=True) as live:
        live.wait_for_all()
        if any(feed.size for feed in live.feeds):
            next(shot for shot in live if max(shot.times) > MEASURE_S)
        return [
            Trial(each.problem, each.size, each.rate.per_second(), each.format, each.ignored)
            for each in live.feeds
        ]

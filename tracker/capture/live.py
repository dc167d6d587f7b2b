"""Live cameras, paired by timestamp. The newest frame wins, and none waits for a slower camera."""

import threading
import time
from collections.abc import Iterator, Sequence
from typing import Self

from tracker.capture.feed import START_S, Feed
from tracker.config import Config
from tracker.errors import InputError
from tracker.types import FrameSet, Size

IDLE_S = 0.04  # with no frame for this long, the loop turns anyway
PAIRING_S = 0.001  # a camera whose frame is due within this is waited for
CLOSING_S = 0.15  # a camera that is stuck in a read is left behind


def check_cameras(config: Config) -> None:
    if not config.camera or not all(camera.device for camera in config.camera):
        raise InputError(
            "The config needs a [[camera]] table with a device for each camera. "
            "`twintouch doctor` lists the cameras, and `twintouch init` writes a new config from them."
        )


class LiveCameras:
    """All the feeds, as a source of frame sets."""

    def __init__(self, config: Config, patient: bool, calibrated: Sequence[Size] = ()) -> None:
        """Patient cameras are waited for. Otherwise one that is not there at the start is an error."""
        check_cameras(config)
        self._patient, self._arrived = patient, threading.Condition()
        self.feeds: list[Feed] = []
        self._started_by = time.monotonic() + START_S
        self.use(config, calibrated)

    def are(self, config: Config) -> bool:
        return [feed.settings for feed in self.feeds] == config.camera

    def use(self, config: Config, calibrated: Sequence[Size]) -> None:
        """Open the cameras of this config, unless they are open. They must have these sizes, if any."""
        sizes: Sequence[Size | None] = calibrated or [None] * len(config.camera)
        if self.are(config):
            for feed, size in zip(self.feeds, sizes, strict=True):
                feed.calibrated = size
        else:
            self.close()
            self.feeds = [
                Feed(config.camera_name(index), camera, self._arrived, self._patient, sizes[index])
                for index, camera in enumerate(config.camera)
            ]
            self._dropped = [0] * len(self.feeds)

    def wait_for_all(self) -> None:
        """Return when each camera has sent a frame, or has failed."""
        turns = iter(self)
        while not all(feed.size or (feed.problem and self._patient) for feed in self.feeds):
            next(turns)

    def __iter__(self) -> Iterator[FrameSet]:
        """Times, and dropped frames, count from the first frame set."""
        with self._arrived:
            for index, feed in enumerate(self.feeds):
                feed.dropped = self._dropped[index] = 0
        age_s, start = 0.0, None
        while True:
            for feed in self.feeds:
                feed.check_stall()
                if feed.problem and self._is_fatal(feed):
                    raise InputError(feed.problem)
            with self._arrived:
                if self._arrived.wait_for(lambda: any(feed.newest for feed in self.feeds), IDLE_S):
                    self._arrived.wait_for(self._none_due, PAIRING_S)
                taken, totals = [feed.newest for feed in self.feeds], [feed.dropped for feed in self.feeds]
                for feed in self.feeds:
                    feed.newest = None
            now, stamps = time.monotonic(), [each[1] for each in taken if each]
            age_s = now - max(stamps) if stamps else age_s  # so that idle turns keep to the frames' clock
            dropped = [total - before for total, before in zip(totals, self._dropped, strict=True)]
            self._dropped = totals
            times = [each[1] if each else now - age_s for each in taken]
            start = start or max(times)
            frames = [each[0] if each else None for each in taken]
            yield FrameSet(frames, [t - start for t in times], min(stamps, default=now), dropped)

    def close(self) -> None:
        deadline = time.monotonic() + CLOSING_S
        for feed in self.feeds:
            feed.stop()
        for feed in self.feeds:
            feed.join(deadline)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _is_fatal(self, feed: Feed) -> bool:
        """A misfit at the start means a wrong calibration. Later it means a wrong camera, which may go."""
        return not (self._patient or feed.size) or (feed.misfit and time.monotonic() < self._started_by)

    def _none_due(self) -> bool:
        now = time.monotonic()
        return all(feed.newest or abs(feed.due - now) > PAIRING_S for feed in self.feeds)

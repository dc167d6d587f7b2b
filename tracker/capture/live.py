"""Live cameras, paired by timestamp. The newest frame wins, and none waits for a slower camera."""

import threading
import time
from collections.abc import Iterator, Sequence
from typing import Self

from tracker.capture.feed import START_S, Feed
from tracker.capture.parts import box_of
from tracker.config import CONTROLS, MODE, WHOLE, Camera, Config
from tracker.errors import InputError
from tracker.support.addresses import WEBCAM
from tracker.support.system.webcams import ask_permission
from tracker.types import FrameSet, Size

IDLE_S = 0.04  # with no frame for this long, an empty frame set goes out
PAIRING_S = 0.001  # a camera whose frame is due within this is waited for
CLOSING_S = 0.15  # a camera that is stuck in a read is left behind


def check_cameras(config: Config) -> None:
    if not config.camera or not all(camera.device for camera in config.camera):
        raise InputError(
            "The config needs a [[camera]] table with a device for each camera. "
            "`twintouch doctor` lists the cameras, and `twintouch init` writes a new config from them."
        )
    devices_of(config)


def devices_of(config: Config) -> list[tuple[list[int], Camera]]:
    """Return, for each device to open, its cameras and its settings. Parts of one picture share theirs."""
    groups: dict[object, list[int]] = {}
    for index, camera in enumerate(config.camera):
        shared = camera.path.resolve() if camera.path else camera.device
        groups.setdefault(index if camera.part == WHOLE else shared, []).append(index)
    return [(group, _joint_settings(config, group)) for group in groups.values()]


def _joint_settings(config: Config, group: list[int]) -> Camera:
    given: dict[str, object] = {}
    for index in group:
        for key in config.camera[index].model_fields_set & {*MODE, *CONTROLS}:
            if given.setdefault(key, value := getattr(config.camera[index], key)) != value:
                names = " and ".join(f'"{config.camera_name(each)}"' for each in group)
                raise InputError(f"Cameras {names} share a device, and differ in {key}. Give it once.")
    return config.camera[group[0]].model_copy(update=given)


def _same_stream(one: Camera, other: Camera) -> bool:
    """A control that is no longer set goes back to the camera's own choice only with a new opening."""
    same_mode = all(getattr(one, key) == getattr(other, key) for key in ("device", *MODE))
    return same_mode and one.controls.keys() <= other.controls.keys()


class LiveCameras:
    """All the feeds, as a source of frame sets."""

    def __init__(self, config: Config, patient: bool, calibrated: Sequence[Size] = ()) -> None:
        """Patient cameras are waited for. Otherwise one that is not there at the start is an error."""
        check_cameras(config)
        self._patient, self._arrived = patient, threading.Condition()
        self.feeds: list[Feed] = []  # for each camera. Those that share a device have the same
        self._started_by = time.monotonic() + START_S
        self.use(config, calibrated)

    def sizes_with(self, config: Config) -> list[Size | None]:
        """Return the size that each camera would have with this config, where that is known."""
        sizes: dict[int, Size | None] = {}
        for group, settings in devices_of(config):
            feed = next((each for each in self.feeds if _same_stream(each.settings, settings)), None)
            asked = "size" in settings.model_fields_set and "://" not in (settings.device or "")
            size = feed.size if feed else settings.size if asked else None
            sizes |= {index: size and box_of(config.camera[index], size)[2:] for index in group}
        return [sizes[index] for index in sorted(sizes)]

    def use(self, config: Config, calibrated: Sequence[Size]) -> None:
        """Change to these cameras, which must have these sizes, if any. Those that stay stream on."""
        devices, leaving, feeds = devices_of(config), list(dict.fromkeys(self.feeds)), dict[int, Feed]()
        for group, settings in devices:
            if feed := next((each for each in leaving if _same_stream(each.settings, settings)), None):
                leaving.remove(feed)
                feeds |= dict.fromkeys(group, feed)
        for feed in leaving:
            feed.stop()
        if any((settings.device or "").startswith(WEBCAM) for _, settings in devices):
            ask_permission()
        for group, settings in devices:
            name, kept = " + ".join(map(config.camera_name, group)), feeds.get(group[0])
            feed = kept or Feed(name, settings, self._arrived, self._patient, leaving)
            feed.name, feed.settings = name, settings
            feed.calibrated = [(config.camera[index], calibrated[index]) for index in group if calibrated]
            feeds |= dict.fromkeys(group, feed)
            if not kept:
                feed.start()
        self.feeds = [feeds[index] for index in sorted(feeds)]
        self._dropped = [feed.dropped for feed in self.feeds]

    def wait_for_all(self) -> None:
        """Return when each camera has sent a frame, or has failed."""
        frame_sets = iter(self)
        while not all(feed.size or (feed.problem and self._patient) for feed in self.feeds):
            next(frame_sets)

    def __iter__(self) -> Iterator[FrameSet]:
        """Times, and dropped frames, count from the first frame set."""
        with self._arrived:
            for index, feed in enumerate(self.feeds):
                feed.dropped = self._dropped[index] = 0
        age_s, start = 0.0, None
        while True:
            for feed in self.feeds:
                feed.check_start()
                if feed.problem and self._is_fatal(feed):
                    raise InputError(feed.problem)
            with self._arrived:
                if self._arrived.wait_for(lambda: any(feed.newest for feed in self.feeds), IDLE_S):
                    self._arrived.wait_for(self._none_due, PAIRING_S)
                taken, totals = [feed.newest for feed in self.feeds], [feed.dropped for feed in self.feeds]
                for feed in self.feeds:
                    feed.newest = None
            now, stamps = time.monotonic(), [each[1] for each in taken if each]
            age_s = now - max(stamps) if stamps else age_s  # so that empty ones keep to the frames' clock
            dropped = [total - before for total, before in zip(totals, self._dropped, strict=True)]
            self._dropped = totals
            times = [each[1] if each else now - age_s for each in taken]
            start = start or max(times)
            frames = [each[0] if each else None for each in taken]
            faults = [feed.fault for feed in self.feeds]
            yield FrameSet(frames, [t - start for t in times], min(stamps, default=now), dropped, faults)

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

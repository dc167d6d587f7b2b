"""Finding the moments when a finger rests on the surface, before anything is known of the cameras."""

import math
import statistics
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from tracker.binarize.contract import Backend
from tracker.calibration.file import CameraCalibration, thumbnail_of
from tracker.config import Camera, Config, Surface
from tracker.frames import full_size, size_of
from tracker.geometry.mapping import tiled
from tracker.touches.follower import Follower, held_px
from tracker.types import Array, Shot
from tracker.view import View

VIEW_SHARE = 2  # a camera usually sees about twice its share of the surface's area
STILL_MM = 2.5
LONGEST_S = 20  # what stays longer is not the finger
RIM_REACHES = 1.5  # nearer to the picture's edge, a finger is cut off and misplaced
LATE_S = 0.11  # wait this long after a lift for the other cameras to see it


class Spot(NamedTuple):
    """A resting finger in one camera, in pixels of the full frame."""

    x_px: float
    y_px: float
    strength: float
    core_px: float


@dataclass
class Press:
    """One finger on one target: a spot for each camera that saw it."""

    start: float
    end: float
    spots: dict[int, Spot] = field(default_factory=dict)

    @property
    def strength(self) -> float:
        return max(spot.strength for spot in self.spots.values())

    def add(self, camera: int, spot: Spot) -> None:
        if camera not in self.spots or spot.strength > self.spots[camera].strength:
            self.spots[camera] = spot

    def is_at_once_with(self, other: "Press") -> bool:
        shared_s = min(self.end, other.end) - max(self.start, other.start)
        return 4 * shared_s > max(self.end, other.end) - min(self.start, other.start)


class PressFinder:
    """Follows fingers in each camera by itself, and joins what they saw at the same time."""

    def __init__(self, config: Config, backend: Backend, hold_s: float) -> None:
        self._config, self._backend, self._hold_s = config, backend, hold_s
        self.watchers: dict[int, _Watcher] = {}
        self._pending: Press | None = None

    @property
    def held_share(self) -> float:
        """How much of the time that a press needs the finger has now rested."""
        return min(
            max((watcher.resting_s for watcher in self.watchers.copy().values()), default=0) / self._hold_s, 1
        )

    def process(self, shot: Shot) -> Press | None:
        """Return a press once its finger has lifted."""
        for index, (frame, t) in enumerate(zip(shot.frames, shot.times, strict=True)):
            if frame is None:
                continue
            if index not in self.watchers:
                count = len(shot.frames)
                self.watchers[index] = _Watcher(index, count, frame, self._config, self._backend)
            for start, end, spot in self.watchers[index].watch(frame, t):
                if end - start >= self._hold_s * (0.5 if self._pending else 1):
                    self._add(index, start, end, spot)
        if self._pending and max(shot.times) - self._pending.end > LATE_S:
            return self.flush()
        return None

    def flush(self) -> Press | None:
        press, self._pending = self._pending, None
        return press

    def _add(self, camera: int, start: float, end: float, spot: Spot) -> None:
        press = self._pending = self._pending or Press(start, end)
        press.end = max(press.end, end)
        press.add(camera, spot)


class _Watcher:
    def __init__(self, index: int, count: int, frame: Array, config: Config, backend: Backend) -> None:
        settings = config.camera_at(index)
        self.size = size = full_size(size_of(frame), settings.size, settings.shrink)
        area_mm2 = (
            config.surface.width_mm * config.surface.height_mm * (VIEW_SHARE / count if count > 1 else 1.4)
        )
        pitch_mm = math.sqrt(area_mm2 / math.prod(size))
        guess = Surface.model_construct(width_mm=size[0] * pitch_mm, height_mm=size[1] * pitch_mm)
        config = config.model_copy(update={"surface": guess})
        self.view = View(
            index,
            size_of(frame),
            CameraCalibration(mapping=tiled(guess, Camera(), size, 0, 1)),
            config,
            backend,
        )
        self.thumbnail = thumbnail_of(frame)
        self.resting_s = 0.0
        self._still_px = STILL_MM / pitch_mm
        self._follower = Follower(config)
        self._trails: dict[int, list[tuple[float, Spot]]] = {}

    def watch(self, frame: Array, t: float) -> list[tuple[float, float, Spot]]:
        """Return the start, end and place of the longest rest of each finger that has just lifted."""
        view, follower = self.view, self._follower
        if view.background.settling and not follower.tracks:
            self.thumbnail = thumbnail_of(frame)
        view.binarizer.submit(frame)
        follower.see(view.look(t))
        lifted = [touch for touch in follower.step(t) if touch.state == "up"]
        view.learn(t, held_px(follower.tracks, view.index))

        self.resting_s = 0.0
        for track in follower.tracks:
            if t - track.rest_since > LONGEST_S:
                self._trails.pop(track.id, None)
                continue
            self.resting_s = max(self.resting_s, t - track.rest_since)
            for blob, peak in zip(view.blobs, view.peaks, strict=True):
                if track.seen and blob is track.seen[view.index][0] and self._clear_of_rim(blob.centre_px):
                    x_px, y_px = (
                        view.placement.to_frame(n) for n in (blob.centre_px.real, blob.centre_px.imag)
                    )
                    core_px = statistics.geometric_mean(view.shapes.core_px(view.lit, peak.patch))
                    spot = Spot(x_px, y_px, blob.strength, core_px * view.placement.scale)
                    self._trails.setdefault(track.id, []).append((t, spot))
        trails = [self._trails.pop(touch.id, None) for touch in lifted]
        return [self._rest(trail) for trail in trails if trail]

    def _clear_of_rim(self, centre_px: complex) -> bool:
        layout = self.view.layout
        x, y = centre_px.real - layout.left, centre_px.imag - layout.top
        return min(x, y, layout.width - 1 - x, layout.height - 1 - y) > RIM_REACHES * layout.reach

    def _rest(self, trail: list[tuple[float, Spot]]) -> tuple[float, float, Spot]:
        times, spots = np.array([t for t, _ in trail]), np.array([spot for _, spot in trail])
        points = spots[:, 0] + 1j * spots[:, 1]
        near = np.abs(points[:: len(points) // 50 + 1, None] - points) < self._still_px
        resting = near[near.sum(axis=1).argmax()]
        spot = Spot(*np.median(spots[resting], axis=0).tolist())
        return float(times[resting][0]), float(times[resting][-1]), spot

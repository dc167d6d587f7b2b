"""Finding the moments when a finger rests on the surface, before anything is known of the cameras."""

import cmath
import math
from typing import NamedTuple

import numpy as np

from tracker.calibration.presses import EmptyView, Press, Spot
from tracker.capture.parts import camera_picture
from tracker.config import Config, Surface
from tracker.data.fingers import Contact
from tracker.detect.binarize.binarizer import Backend
from tracker.geometry.mount import thumbnail_of
from tracker.geometry.rig import Rig
from tracker.pipeline import Pipeline, Weights
from tracker.support.frames import full_size, size_of
from tracker.touches.sizes import STIR_MM
from tracker.types import Array, Frame, FrameSet

VIEW_SHARE = 2  # a camera usually sees about twice its share of the surface's area
STILL_MM = 2.5  # a quarter of a fingertip: a pressing finger rolls that much
LONGEST_S = 20  # what stays longer is not the finger
RIM_FINGERS = 1  # nearer to the picture's edge, a finger is cut off and misplaced
EMPTY_VIEWS = 24  # at most, spread over the pass. Their middle half has no hand, target or flicker in it
LATE_S = 0.11  # wait this long after a lift for the other cameras to see it
LANDING_S = 0.05  # a touch may go down a frame after its finger
TOGETHER_S, ALIKE = 0.5, 0.5  # the fingers of a chord land within this time, and this share of the firmest


class Chord(NamedTuple):
    """Fingers that rest together."""

    fingers: int = 0
    seconds: float = 0


class PressFinder:
    """Follows fingers in each camera by itself, and joins what they saw at the same time."""

    def __init__(self, config: Config, backend: Backend, hold_s: float) -> None:
        self._config, self._backend, self._hold_s = config, backend, hold_s
        self._cameras: dict[int, _CameraPresses] = {}
        self._pending: Press | None = None

    @property
    def held_share(self) -> float:
        """How much of the time that a press needs the finger has now rested."""
        return min(
            max((camera.resting_s for camera in self._cameras.copy().values()), default=0) / self._hold_s,
            1,
        )

    @property
    def chord(self) -> Chord:
        return max((camera.chord for camera in self._cameras.copy().values()), default=Chord())

    def process(self, frame_set: FrameSet) -> Press | None:
        """Return a press once its finger has lifted."""
        for index, (frame, t) in enumerate(zip(frame_set.frames, frame_set.times, strict=True)):
            if frame is None:
                continue
            if index not in self._cameras:
                if (picture := camera_picture(frame, self._config.camera_at(index))) is None:
                    continue
                count = len(frame_set.frames)
                self._cameras[index] = _CameraPresses(index, count, picture, self._config, self._backend)
            for start, end, spot in self._cameras[index].follow(frame, t):
                if end - start >= (self._hold_s - LANDING_S) * (0.5 if self._pending else 1):
                    self._add(index, start, end, spot)
        if self._pending and max(frame_set.times) - self._pending.end > LATE_S:
            return self.flush()
        return None

    def empty_views(self) -> dict[int, EmptyView]:
        return {index: camera.empty for index, camera in self._cameras.items()}

    def flush(self) -> Press | None:
        press, self._pending = self._pending, None
        return press

    def _add(self, camera: int, start: float, end: float, spot: Spot) -> None:
        press = self._pending = self._pending or Press(start, end)
        press.end = max(press.end, end)
        press.add(camera, spot)


class _CameraPresses:
    """One camera's own pipeline, on a surface whose size is a guess."""

    def __init__(self, index: int, count: int, frame: Array, config: Config, backend: Backend) -> None:
        plain = {"name": config.camera_name(index), "flip": False, "rotation": 0}
        settings = config.camera_at(index).model_copy(update=plain)
        size = full_size(size_of(frame), settings.size, settings.shrink)
        area_mm2 = (
            config.surface.width_mm * config.surface.height_mm * (VIEW_SHARE / count if count > 1 else 1.4)
        )
        pitch_mm = math.sqrt(area_mm2 / math.prod(size))
        guess = Surface.model_construct(width_mm=size[0] * pitch_mm, height_mm=size[1] * pitch_mm)
        rig = Rig(config.model_copy(update={"surface": guess, "camera": [settings], "markers": None}))
        self._pipeline, self._pitch_mm = (
            Pipeline(rig, backend, weights=Weights.shipped().by_shape()),
            pitch_mm,
        )
        self._size, self.resting_s, self.chord = size, 0.0, Chord()
        self._views, self._view_due, self._view_step_s = [thumbnail_of(frame)], 0.0, 0.1
        self._trails: dict[int, list[tuple[float, Spot]]] = {}
        self._rests: dict[int, tuple[complex, float]] = {}

    @property
    def empty(self) -> EmptyView:
        middle = np.sort(self._views, axis=0)[
            len(self._views) // 4 : len(self._views) - len(self._views) // 4
        ]
        return EmptyView(self._size, middle.mean(axis=0))

    def follow(self, frame: Frame, t: float) -> list[tuple[float, float, Spot]]:
        """Return the start, end and place of the longest rest of each finger that has just lifted."""
        trace, ended = self._pipeline.process(FrameSet([frame], [t])), []
        if not trace.observations:  # a damaged frame. The touches that end in it are no presses
            for touch in (each for each in trace.touches if each.state == "up"):
                self._rests.pop(touch.id, None)
                self._trails.pop(touch.id, None)
            return []
        if not trace.touches and t >= self._view_due:
            self._keep_view(frame, t)
        self.resting_s, contacts = 0.0, trace.observations[0].contacts
        for track in trace.tracks:
            place_mm, since = self._rests.pop(track.id, (math.inf, t))
            trail = self._trails.pop(track.id, [])
            if track.state == "up":
                ended += [self._rest(trail)] if trail else []
                continue
            if abs(track.position_mm - place_mm) > STIR_MM:
                place_mm, since = track.position_mm, t
            self._rests[track.id] = place_mm, since
            if t - since <= LONGEST_S:
                self.resting_s, self._trails[track.id] = max(self.resting_s, t - since), trail
                own = (each for each in contacts if cmath.isclose(each.centre_mm, track.position_mm))
                trail += [(t, spot) for spot in map(self._spot, own) if spot]
        self.chord = self._chord(t)
        return ended

    def _chord(self, t: float) -> Chord:
        held = [
            (t - self._rests[id_][1], trail[-1][1].strength) for id_, trail in self._trails.items() if trail
        ]
        firmest_s, firmest = max(held, key=lambda each: each[1], default=(0, 0))
        rests_s = [
            s for s, strength in held if strength > ALIKE * firmest and abs(s - firmest_s) < TOGETHER_S
        ]
        return Chord(len(rests_s), min(rests_s, default=0))

    def _keep_view(self, frame: Frame, t: float) -> None:
        if (picture := camera_picture(frame, self._pipeline.rig.config.camera[0])) is not None:
            self._views.append(thumbnail_of(picture))
        if len(self._views) > EMPTY_VIEWS:
            self._views, self._view_step_s = self._views[1::2], 2 * self._view_step_s
        self._view_due = t + self._view_step_s

    def _spot(self, contact: Contact) -> Spot | None:
        view, point_px = (
            self._pipeline.decoder.views.known[0],
            contact.centre_mm / self._pitch_mm - (0.5 + 0.5j),
        )
        x, y, (width, height) = point_px.real, point_px.imag, self._size
        finger_px = view.finger_px * view.scale
        if min(x, y, width - 1 - x, height - 1 - y) <= RIM_FINGERS * finger_px:
            return None
        return Spot(x, y, contact.candidate.strength, math.sqrt(8 * contact.candidate.spread) * finger_px)

    def _rest(self, trail: list[tuple[float, Spot]]) -> tuple[float, float, Spot]:
        times, spots = np.array([t for t, _ in trail]), np.array([spot for _, spot in trail])
        points = spots[:, 0] + 1j * spots[:, 1]
        near = np.abs(points[:: len(points) // 50 + 1, None] - points) < STILL_MM / self._pitch_mm
        resting = near[near.sum(axis=1).argmax()]
        spot = Spot(*np.median(spots[resting], axis=0).tolist())
        return float(times[resting][0]), float(times[resting][-1]), spot

"""One camera's part of detection."""

import math

import cv2
import numpy as np

from tracker.config import Config
from tracker.data.conditions import Learning
from tracker.data.feedback import KeepOut, Learnt
from tracker.data.pictures import Detection, DifferenceGrid, Picture
from tracker.detect.binarize.background import BackgroundModel, ring_samples
from tracker.detect.binarize.binarizer import Backend, Planes
from tracker.detect.binarize.cover import Cover
from tracker.detect.binarize.layout import GREY, Layout
from tracker.detect.binarize.memory import Findings, MemoryMap
from tracker.detect.binarize.thresholds import Thresholds
from tracker.detect.lasting import LongMemory
from tracker.detect.scorer import Scorer
from tracker.geometry.view import View
from tracker.light.change import brightening, compare_light
from tracker.support.frames import nearest
from tracker.types import Array


class CameraDetector:
    """Holds a camera's buffers, background and thresholds, and finds the candidates in its pictures."""

    _t: float  # of the last picture
    _findings: Findings
    _surge: bool  # of its noise

    def __init__(self, view: View, config: Config, backend: Backend, scorer: Scorer, explains: bool = False):
        self._shape, self._explains, detection = view.size[::-1], explains, config.detection
        finger_px, dark = view.finger_px * view.shrink, detection.polarity == "dark"
        whole = Layout.plan(view.frame_size, view.shrink, finger_px, dark)
        self._layout = layout = whole.around(view.searched)
        memory_map = MemoryMap(layout, view.axes_px[layout.window], ring_samples(config.background), explains)
        self._binarizer = backend.binarizer(memory_map, scorer)
        self._background = BackgroundModel(config.background, layout, self._binarizer)
        self._thresholds = Thresholds(layout, view.searched[layout.window], detection.threshold)
        self._lasting = LongMemory(layout)
        self._has_background, self._tags, self._due = False, b"", -math.inf

    def submit(self, picture: Picture, is_last: bool = True) -> None:
        self._t = picture.t
        self._binarizer.submit(picture.grey, is_last)

    def collect(self) -> Detection:
        layout, thresholds = self._layout, self._thresholds
        self._findings = table, sample, _, difference, flooded = findings = self._binarizer.collect()
        grid = DifferenceGrid(
            sample, GREY, layout.origin, layout.radius, thresholds.noise / GREY, difference / GREY
        )
        light = compare_light(grid, layout.dark) if self._has_background else "unknown"
        self._surge = thresholds.surges(findings)
        swamped = self._surge and not self._background.settling and thresholds.are_swamped(findings)
        features = self._binarizer.features(len(findings.candidates)) if self._explains else None
        if light == "changed" and table and (gain := brightening(grid, layout.dark)) > 0:
            new = self._own_spots(findings.candidates) * gain <= findings.candidates["strength"] * GREY
            table, features = findings.candidates[new].tobytes(), None if features is None else features[new]
        return Detection(table, grid, light, flooded, swamped, self._lasting.view, features)

    def would_learn(self, learning: Learning, keep_out: KeepOut) -> bool:
        """Most pictures teach it nothing."""
        has_tags = self._tags or keep_out.tags_px is not None
        return bool(
            self._t >= self._due or self._surge or learning == "restart" or keep_out.absorb_px or has_tags
        )

    def learn(self, learning: Learning, keep_out: KeepOut) -> None:
        """Learn from the last picture."""
        background, thresholds, t, probes = self._background, self._thresholds, self._t, self._findings.probes
        if learning == "restart":
            background.restart()
            self._lasting.restart()
        young = background.samples if background.settling else None
        redrawn = self._has_background and thresholds.update(probes, t, young, self._surge)
        if (tags := b"" if keep_out.tags_px is None else keep_out.tags_px.tobytes()) != self._tags or redrawn:
            self._binarizer.set_thresholds(Cover(self._layout, keep_out.tags_px).over(thresholds.plane))
            self._tags = tags
        if t > background.due and (learning != "hold" or background.settling):
            background.learn(t, probes, keep_out, thresholds.clear_change)
            if not background.settling and self._lasting.is_due(t):
                self._lasting.learn(self._binarizer.background(), t)
        if keep_out.absorb_px:
            background.absorb(probes, keep_out.absorb_px)
        self._has_background, self._due = True, min(background.due, thresholds.due)

    def learnt(self) -> Learnt:
        layout, (rows, columns) = self._layout, self._layout.window
        window = self._binarizer.background() / np.float32(GREY)
        margins = (rows.start, self._shape[0] - rows.stop), (columns.start, self._shape[1] - columns.stop)
        whole = np.pad(255 - window if layout.dark else window, margins, "edge")
        thresholds = self._thresholds
        return Learnt(whole, self._background.samples, thresholds.noise / GREY, thresholds.local.copy())

    def resume(self, learnt: Learnt, frame: Array) -> None:
        """Go on from what another detector had learnt by this frame."""
        window = cv2.resize(learnt.background_grey, self._shape[::-1])[self._layout.window]
        window = 255 - window if self._layout.dark else window
        self._background.resume((window * GREY).round().astype(np.int16), learnt.frames)
        self._thresholds.resume(learnt.noise_grey * GREY, learnt.local_noise)
        self._binarizer.set_thresholds(self._thresholds.plane)
        self._binarizer.submit(frame)  # or all in it would seem to have just arrived
        self._binarizer.collect()
        self._has_background = learnt.frames > 0

    def succeed(self, other: "CameraDetector", frame: Array) -> None:
        """Go on from one of the same camera, unless it had another blur. What it left out is as seen now."""
        alike = other._shape == self._shape and other._layout.taps == self._layout.taps
        if alike and not other._background.settling:
            learnt, window = other.learnt(), other._layout.window
            whole = cv2.resize(frame, self._shape[::-1], interpolation=cv2.INTER_AREA).astype(np.float32)
            whole = cv2.sepFilter2D(whole, -1, self._layout.blur, self._layout.blur)
            whole[window] = learnt.background_grey[window]
            self.resume(learnt._replace(background_grey=whole), frame)

    def planes(self) -> Planes:
        """Return whole working pictures, blank where nothing is searched."""
        layout, shape = self._layout, self._shape
        whole = Planes(np.zeros(shape, bool), np.full(shape, 255 * GREY * layout.dark, np.int16))
        whole.mask[layout.window], whole.background[layout.window] = self._binarizer.planes()
        return whole

    def _own_spots(self, candidates: Array) -> Array:
        """Return how far the background itself stands out at each. More light or gain makes that show."""
        square = np.ones((2 * self._layout.radius + 1,) * 2, np.uint8)
        spots: Array = cv2.morphologyEx(self._binarizer.background(), cv2.MORPH_TOPHAT, square)
        return nearest(spots, candidates["centre_px"] - self._layout.origin)

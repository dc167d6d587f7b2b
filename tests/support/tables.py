"""Script a `Simulator`, pass it to `track`, and ask the result about its touches."""

import math

import cv2
import numpy as np

from tracker import Tracker
from tracker.calibration.file import rig_of
from tracker.config import Config
from tracker.detect.binarize.layout import GREY, NEVER, REACH
from tracker.detect.binarize.memory import MemoryMap
from tracker.detect.binarize.native import NativeBackend
from tracker.detect.scorer import trained_scorer
from tracker.pipeline import Pipeline
from tracker.simulator.table import exact_calibration
from tracker.testing import Simulator

_calibrations = {}


def small_table(**options):
    """A quarter of the usual table, at the usual resolution. Its seam is at x = 235."""
    return Simulator(470, 265, size=(320, 240), **options)


def knocked(frame, shift_px, degrees=0):
    height, width = frame.shape
    move = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    move[:, 2] += shift_px.real, shift_px.imag
    return cv2.warpAffine(frame, move, (width, height), borderMode=cv2.BORDER_REPLICATE)


def calibration_of(table):
    key = (
        table._diffuse,
        table.polarity,
        *(camera.to_px(np.array(1 + 1j)).item() for camera in table._cameras),
    )
    if key not in _calibrations:
        _calibrations[key] = exact_calibration(table)
    return _calibrations[key]


def geometry_only(table):
    """A calibration that knows nothing of the fingers."""
    whole = calibration_of(table)
    return whole.model_copy(
        update={"cameras": [each.model_copy(update={"samples": ()}) for each in whole.cameras]}
    )


def config_for(table, **settings):
    settings["detection"] = {"polarity": table.polarity} | settings.get("detection", {})
    return Config.model_validate(settings)


def pipeline_for(table, backend=None, calibration=None, **settings):
    rig = rig_of(config_for(table, **settings), calibration or calibration_of(table))
    return Pipeline(rig, backend or NativeBackend())


def track(table, backend=None, spoil=lambda frames, t: frames, **settings):
    tracker = Tracker(pipeline_for(table, backend, **settings))
    return Result(table, [(t, tracker.process(spoil(frames, t), t)) for frames, t in table.shots()])


class Result:
    def __init__(self, table, frames):
        self.table, self.lives = table, {}
        for t, touches in frames:
            for touch in touches:
                self.lives.setdefault(touch.id, []).append((t, touch))
        for life in self.lives.values():
            states = [touch.state for _, touch in life]
            assert states[0] == "down" and set(states[1:-1]) <= {"move"}

    def endings(self):
        """How each touch ended, in the order of their downs."""
        lasts = [life[-1][1] for life in self.lives.values()]
        return ["cancel" if last.cancelled else "lift" if last.state == "up" else "down" for last in lasts]

    def span(self, id_):
        return self.lives[id_][0][0], self.lives[id_][-1][0]

    def cameras_of(self, id_):
        sets = [set(touch.cameras) for _, touch in self.lives[id_]]
        return [now for before, now in zip([None, *sets], sets, strict=False) if now != before]

    def place_mm(self, touch):
        return touch.x * self.table.width_mm, touch.y * self.table.height_mm

    def errors_mm(self, id_):
        """From the one finger that this touch began on, so a swapped id shows."""
        t, first = self.lives[id_][0]
        finger = min(
            self.table.fingers(t), key=lambda each: math.dist(each.position(t), self.place_mm(first))
        )
        return [
            math.dist(finger.position(t), self.place_mm(touch))
            for t, touch in self.lives[id_]
            if t < finger.end
        ]

    def worst_mm(self):
        return max(max(self.errors_mm(id_)) for id_ in self.lives)


def binarizer_for(backend, layout, ring=0, threshold_grey=4, scorer=None):
    """One for a picture that lies a little askew on the surface."""
    shape, finger_px = (layout.height, layout.width), layout.reach / REACH
    axes_px = np.full((*shape, 2), (finger_px * (1 + 0.2j), finger_px * 0.9j), np.complex64)
    binarizer = backend.binarizer(MemoryMap(layout, axes_px, ring, explains=True), scorer or trained_scorer())
    binarizer.set_thresholds(layout.padded(np.full(shape, threshold_grey * GREY, np.int16), NEVER))
    return binarizer

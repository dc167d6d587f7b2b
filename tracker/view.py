"""One camera's part of the pipeline: its frames in, blobs in surface millimetres out."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from tracker.binarize.background import BackgroundModel, ring_samples
from tracker.binarize.contract import Backend, Lit, Planes
from tracker.binarize.layout import GREY, Layout, shrink_for
from tracker.binarize.thresholds import KEEP_SHARE, Thresholds, light_jumped
from tracker.calibration.file import CameraCalibration
from tracker.config import Config
from tracker.contours.centres import CentreFinder, Peak
from tracker.contours.shape import ShapeTests, size_flaw
from tracker.geometry.placement import Placement, typical_pitch_mm
from tracker.types import Blob, Flaw, Sight, Size

CORE_SHARE = 0.8  # of a finger's width responds at half height or more
WEAK = 2.5  # times the level that keeps a touch
HAND_MM = 150
HOVER_SHARE = 0.2  # a tip this much fainter than another of the same hand is in the air
COVER_SHARE = 0.8  # where a tip was, this much of its brightness all round is a palm
SWOLLEN_SHARE = 0.3  # a tip that turns broad and dims by less than this has not lifted


class View:
    lit: Lit

    def __init__(
        self, index: int, frame_size: Size, fitted: CameraCalibration, config: Config, backend: Backend
    ):
        self.index, self.frame_size = index, frame_size
        settings, detection = config.camera_at(index), config.detection
        pitch_mm = typical_pitch_mm(fitted.mapping, config.surface)
        reduced = round(fitted.mapping.size[0] / frame_size[0])  # by the JPEG decoder
        shrink = max((settings.shrink or shrink_for(pitch_mm, detection.finger_mm)) // reduced, 1)
        finger_px = detection.finger_mm / pitch_mm / reduced
        whole = Layout.plan(frame_size, shrink, finger_px, detection.polarity == "dark")
        size, targets_mm = (whole.width, whole.height), [sample.target_mm for sample in fitted.samples]
        self.placement = place = Placement(
            fitted.mapping, config.surface, size, whole.shrink * reduced, targets_mm
        )

        x, y = np.meshgrid(np.arange(whole.width), np.arange(whole.height))
        watched = place.in_view.copy()
        for left, top, right, bottom in settings.ignore:
            across, down = (x + 0.5) / whole.width, (y + 0.5) / whole.height
            watched &= (across < left) | (across > right) | (down < top) | (down > bottom)
        self.layout = layout = whole.around(watched)
        finger_grey = fitted.finger_strength(*(place.to_frame(axis[layout.window]) for axis in (x, y)))
        self._core_mm = fitted.core_mm or CORE_SHARE * detection.finger_mm

        self.binarizer = backend.binarizer(layout, ring_samples(config.background))
        self.background = BackgroundModel(config.background, layout, self.binarizer)
        self.thresholds = Thresholds(layout, watched[layout.window], finger_grey, detection.threshold)
        self.shapes, self._centres = ShapeTests(layout), CentreFinder(layout)
        self.peaks: list[Peak] = []
        self.blobs: list[Blob] = []
        self._started = self._unsettled = False

    def look(self, t: float) -> Sight:
        """Return the blobs of the frame that the binarizer was given."""
        self.lit = lit = self.binarizer.collect()
        if light_jumped(lit.probes, self.layout.dark):
            self.background.restart()
        samples = self.background.samples
        self._unsettled = lit.flooded or samples == 0
        young = samples if self.background.settling else None
        if self._started and self.thresholds.update(lit.probes, t, young):
            self.binarizer.set_thresholds(self.thresholds.plane)
        self._started = True

        level_at, trust_at, place = self.thresholds.plane.item, self.placement.trust.item, self.placement
        height_at, middle = lit.difference.item, lit.difference.shape[1] // 2
        self.peaks, self.blobs = [], []
        for peak in self._centres.find(lit):
            patch, x, y, centre_px, response = peak
            if response > (level := level_at(lit.peaks[patch])):
                strength, height, weak = (
                    response / GREY,
                    height_at(patch, middle) / GREY,
                    response < WEAK * level,
                )
                flaw = partial(self._flaw, len(self.peaks))
                self.peaks.append(peak)
                self.blobs.append(
                    Blob(centre_px, place.point_mm(centre_px), strength, height, weak, trust_at(y, x), flaw)
                )
        return Sight(self.index, t, self.blobs, self._hidden)

    def learn(self, t: float, held_px: Iterable[complex]) -> None:
        if self.background.is_due(t):
            self.background.learn(t, self.lit.probes, list(held_px), self.thresholds.clear_change)

    def planes(self) -> Planes:
        """Return whole working pictures, blank where nothing is watched."""
        shape, seen = self.placement.trust.shape, self.binarizer.planes()
        whole = Planes(np.zeros(shape, bool), np.full(shape, 255 * GREY * self.layout.dark, np.int16))
        whole.mask[self.layout.window], whole.background[self.layout.window] = seen
        return whole

    def _flaw(self, index: int) -> Flaw | None:
        lit, peak, blob = self.lit, self.peaks[index], self.blobs[index]
        if self.shapes.is_broad(lit, peak.patch, peak.response):
            return Flaw.BROAD
        if self.shapes.is_hole(lit, peak.patch, peak.response):
            return Flaw.HOLE
        if KEEP_SHARE * peak.response < self.thresholds.plane.item(lit.peaks[peak.patch]) or any(
            blob.strength < HOVER_SHARE * other.strength and abs(other.centre_mm - blob.centre_mm) < HAND_MM
            for other in self.blobs
        ):
            return Flaw.FAINT
        if not self.placement.on_surface(blob.centre_mm):
            return Flaw.OUTSIDE
        if self.shapes.is_scenery(lit, peak.patch, peak.response):
            return Flaw.SCENERY
        pitch_mm = self.placement.pitch_mm.item(peak.y, peak.x)
        width_px, length_px = self.shapes.core_px(lit, peak.patch)
        flaw = size_flaw(width_px * pitch_mm, length_px * pitch_mm, self._core_mm)
        return flaw or (Flaw.UNSETTLED if self._unsettled else None)

    def _hidden(self, blob: Blob, best: Blob) -> bool:
        spacing, point = self.layout.radius, blob.centre_px - self.layout.origin
        row, column = max(int(point.imag) // spacing, 0), max(int(point.real) // spacing, 0)
        around = self.lit.probes[1, row : row + 2, column : column + 2]
        covered = around.size and around.min() > COVER_SHARE * GREY * max(blob.height, blob.strength)
        swollen = (
            other.height > best.height - SWOLLEN_SHARE * best.strength
            and other.flaw() in (Flaw.BROAD, Flaw.LARGE)
            for other in self.blobs
            if abs(other.centre_px - blob.centre_px) < spacing
        )
        return self._unsettled or bool(covered) or any(swollen)

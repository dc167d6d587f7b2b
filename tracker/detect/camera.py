"""One camera's part of detection."""

import numpy as np

from tracker.config import Config
from tracker.detect.binarize.background import BackgroundModel, ring_samples
from tracker.detect.binarize.contract import Backend, Patches, Planes
from tracker.detect.binarize.layout import GREY, Layout
from tracker.detect.binarize.thresholds import KEEP_SHARE, Thresholds, light_jumped
from tracker.detect.contours.centres import CentreFinder
from tracker.detect.contours.shape import ShapeTests
from tracker.geometry.view import View
from tracker.types import Array, Candidate, Detection, Flaw, Glow, KeepOut

WEAK = 2.5  # times the level that keeps a touch


class CameraDetector:
    """Holds a camera's buffers, background and thresholds, and finds the candidates in its frames."""

    _patches: Patches

    def __init__(self, index: int, view: View, config: Config, backend: Backend) -> None:
        self._index, self._shape, detection = index, view.size[::-1], config.detection
        whole = Layout.plan(
            view.frame_size, view.shrink, view.finger_px * view.shrink, detection.polarity == "dark"
        )
        self._layout = layout = whole.around(view.watched)
        finger_grey = None if view.finger_grey is None else view.finger_grey[layout.window]
        self._binarizer = backend.binarizer(layout, ring_samples(config.background))
        self._background = BackgroundModel(config.background, layout, self._binarizer)
        self._thresholds = Thresholds(layout, view.watched[layout.window], finger_grey, detection.threshold)
        self._shapes, self._centres = ShapeTests(layout), CentreFinder(layout)
        self._t: float | None = None

    def submit(self, frame: Array) -> None:
        self._binarizer.submit(frame)

    def collect(self, t: float) -> Detection:
        self._patches = patches = self._binarizer.collect()
        layout, background = self._layout, self._background
        if light_jumped(patches.probes, layout.dark):
            background.restart()
        young = background.samples if background.settling else None
        if self._t is not None and self._thresholds.update(patches.probes, t, young):
            self._binarizer.set_thresholds(self._thresholds.plane)
        self._t, unsettled = t, patches.flooded or background.samples == 0
        glow = Glow(patches.probes[1] / GREY, layout.origin, layout.radius, unsettled)
        return Detection(self._index, t, self._candidates(patches), glow)

    def learn(self, keep_out: KeepOut) -> None:
        background, t = self._background, self._t or 0
        if background.is_due(t):
            background.learn(t, self._patches.probes, keep_out.held_px, self._thresholds.clear_change)
        for centre_px in keep_out.absorb_px:
            background.absorb(centre_px)

    def planes(self) -> Planes:
        """Return whole working pictures, blank where nothing is watched."""
        layout, shape = self._layout, self._shape
        whole = Planes(np.zeros(shape, bool), np.full(shape, 255 * GREY * layout.dark, np.int16))
        whole.mask[layout.window], whole.background[layout.window] = self._binarizer.planes()
        return whole

    def _candidates(self, patches: Patches) -> list[Candidate]:
        shapes, found = self._shapes, []
        for patch, x, y, centre_px, response in self._centres.find(patches):
            if response > (level := self._thresholds.plane.item(patches.peaks[patch])):
                if shapes.is_broad(patches, patch, response):
                    flaw: Flaw | None = Flaw.BROAD
                elif shapes.is_hole(patches, patch, response):
                    flaw = Flaw.HOLE
                elif KEEP_SHARE * response < level:
                    flaw = Flaw.FAINT
                else:
                    flaw = Flaw.SCENERY if shapes.is_scenery(patches, patch, response) else None
                height = patches.difference.item(patch, patches.difference.shape[1] // 2) / GREY
                weak, core_px = response < WEAK * level, shapes.core_px(patches, patch)
                found.append(Candidate(centre_px, (y, x), response / GREY, height, weak, *core_px, flaw))
        return found

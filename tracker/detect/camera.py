"""One camera's part of detection."""

import math

import cv2
import numpy as np

from tracker.config import Config
from tracker.detect.binarize.background import BackgroundModel, ring_samples
from tracker.detect.binarize.contract import Backend, Pictures
from tracker.detect.binarize.layout import GREY, Layout
from tracker.detect.binarize.thresholds import Thresholds
from tracker.detect.light import any_is_scenery, blindness, has_brightened, light_jumped
from tracker.geometry.view import View
from tracker.types import Array, Detection, Glow, KeepOut, Learnt

LASTING_S = 0.12  # a change of light that lasts is a lamp; flicker comes and goes within a few frames
LONGEST_STEP_S = 0.035  # so it takes four frames too: at a low frame rate, one flash would seem to last
CROWD = 100  # spots. So many that raise the noise are fingers, or look like them
OUTAGE_S = 0.4  # longer than any usable frame period, and shorter than opening a camera again
EXPOSING_S = 0.5  # after an outage, for the exposure to take hold. A guess: no real camera was timed


class CameraDetector:
    """Holds a camera's buffers, background and thresholds, and finds the candidates in its frames."""

    _probes: Array

    def __init__(self, index: int, view: View, config: Config, backend: Backend) -> None:
        self._index, self._shape, detection = index, view.size[::-1], config.detection
        whole = Layout.plan(
            view.frame_size, view.shrink, view.finger_px * view.shrink, detection.polarity == "dark"
        )
        self._layout = layout = whole.around(view.watched)
        axes_px = layout.padded(view.axes_px[layout.window], 0)
        self._binarizer = backend.binarizer(layout, ring_samples(config.background), axes_px)
        self._background = BackgroundModel(config.background, layout, self._binarizer)
        self._thresholds = Thresholds(layout, view.watched[layout.window], detection.threshold)
        self._t: float | None = None
        self._jumped_s, self._relit, self._back_at = 0.0, False, -math.inf

    def submit(self, frame: Array) -> None:
        self._binarizer.submit(frame)

    def collect(self, t: float) -> Detection:
        candidates, self._probes, _, flooded = findings = self._binarizer.collect()
        layout, background, probes = self._layout, self._background, self._probes
        jumped = light_jumped(findings, layout.dark)
        blinded, was_blind = blindness(probes, layout.dark) if jumped else (False, False)
        self._relit = blinded or was_blind or (jumped and self._shows_scenery(candidates))
        if self._has_lasted(jumped, t):
            background.restart()
            self._jumped_s = 0
        young = background.samples if background.settling else None
        if self._t is not None and self._thresholds.update(findings, t, young):
            self._binarizer.set_thresholds(self._thresholds.plane)
        self._t, upset = t, flooded or blinded or t - self._thresholds.swamped_at < LASTING_S
        crowded = flooded or (upset and len(candidates) > CROWD)
        noise_grey = self._thresholds.noise / GREY
        glow = Glow(
            probes[1].copy(), GREY, layout.origin, layout.radius, noise_grey, upset, self._relit, crowded
        )
        return Detection(self._index, t, candidates, glow)

    def learn(self, keep_out: KeepOut) -> None:
        background, t = self._background, self._t or 0
        if background.is_due(t) and (background.settling or not self._relit):  # a flash would spoil it
            background.learn(t, self._probes, keep_out.held_px, self._thresholds.clear_change)
        if keep_out.absorb_px:
            background.absorb(keep_out.absorb_px)

    def learnt(self) -> Learnt:
        layout, (rows, columns) = self._layout, self._layout.window
        window = self._binarizer.pictures().background / np.float32(GREY)
        margins = (rows.start, self._shape[0] - rows.stop), (columns.start, self._shape[1] - columns.stop)
        whole = np.pad(255 - window if layout.dark else window, margins, "edge")
        return Learnt(
            whole, self._background.samples, self._thresholds.noise / GREY, self._thresholds.local.copy()
        )

    def resume(self, learnt: Learnt, frame: Array) -> None:
        """Go on from what another detector had learnt by this frame."""
        window = cv2.resize(learnt.background_grey, self._shape[::-1])[self._layout.window]
        window = 255 - window if self._layout.dark else window
        self._background.resume((window * GREY).round().astype(np.int16), learnt.frames)
        self._thresholds.resume(learnt.noise_grey * GREY, learnt.local_noise)
        self._binarizer.set_thresholds(self._thresholds.plane)
        self._binarizer.submit(frame)  # or all in it would seem to have just arrived
        self._binarizer.collect()

    def pictures(self) -> Pictures:
        """Return whole working pictures, blank where nothing is watched."""
        layout, shape = self._layout, self._shape
        whole = Pictures(np.zeros(shape, bool), np.full(shape, 255 * GREY * layout.dark, np.int16))
        whole.mask[layout.window], whole.background[layout.window] = self._binarizer.pictures()
        return whole

    def _has_lasted(self, jumped: bool, t: float) -> bool:
        """Time a jump of light. A background that starts again too soon takes in the resting fingers."""
        step_s = 0 if self._t is None else t - self._t
        if step_s > OUTAGE_S:
            self._back_at = t
        counts = jumped and t - self._back_at > EXPOSING_S
        self._jumped_s = self._jumped_s + min(step_s, LONGEST_STEP_S) if counts else 0
        return self._jumped_s > LASTING_S

    def _shows_scenery(self, candidates: Array) -> bool:
        """The background is fetched only when the probes give cause: flicker makes the light jump often."""
        return has_brightened(self._probes, self._layout.dark) and any_is_scenery(
            candidates, self._binarizer.pictures().background, self._layout
        )

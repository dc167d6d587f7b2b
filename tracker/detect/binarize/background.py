"""The background models: when each learns, and how fast. The back ends do the arithmetic."""

import math
from collections.abc import Sequence

import numpy as np

from tracker.config import Background
from tracker.data.feedback import KeepOut
from tracker.detect.binarize.binarizer import Binarizer
from tracker.detect.binarize.cover import Cover
from tracker.detect.binarize.holds import holds_at
from tracker.detect.binarize.layout import GREY, MAX_PEAKS, NEVER, Layout
from tracker.detect.binarize.memory import FULL_RATE
from tracker.support.statistics import median
from tracker.types import Array

SETTLE_FRAMES = 8  # every model starts as the plain mean of this many
PERIOD_S = 0.1  # after that, learning more often than this gains nothing
MEMORY_S = 1.0  # of the adaptive mean: ten samples, and quick enough for daylight
DRIFT_GREY_S = 0.5  # local change is learnt no faster, so a hovering hand leaves little trace
# With no touch, a change that keeps still is the room's: sun through a blind, a cup. A hand sways more.
STILL_SHARE = 0.2  # of the change, from one sample to the next
STILL_SAMPLES = 4
STILL_MEMORY_S = 0.25
UNLIMITED = 1 << 30
WEISZFELD_STEPS = 8
RING_SLICES = 8  # the ring is re-read over this many frames, so that no one frame is slow


def ring_samples(settings: Background) -> int:
    return settings.samples if settings.model in ("window", "median") else 0


class BackgroundModel:
    """Tells one camera's binarizer what to learn of each frame."""

    def __init__(self, settings: Background, layout: Layout, binarizer: Binarizer) -> None:
        self._settings, self._layout, self._binarizer = settings, layout, binarizer
        self._ring = ring_samples(settings)
        self._period_s = settings.window_s / self._ring if self._ring else PERIOD_S
        self._learnt_at = 0.0
        self._stale_rows: list[range] = []
        self._untouched = np.zeros(layout.probe_shape, np.int16)
        self._last_seen, self._still_samples = np.zeros(layout.probe_shape, np.int32), 0
        self.samples = 0

    @property
    def settling(self) -> bool:
        return self.samples < SETTLE_FRAMES

    def restart(self) -> None:
        self.samples = 0
        self._stale_rows.clear()

    def resume(self, window: Array, samples: int) -> None:
        """Go on from this background."""
        layout, self.samples = self._layout, samples
        right = layout.stride - layout.width - layout.margin
        self._binarizer.set_background(np.pad(window, ((layout.margin,) * 2, (layout.margin, right)), "edge"))
        self._untouched[:] = window[:: layout.radius, :: layout.radius]
        if self._ring:
            self._binarizer.fill_ring()

    @property
    def due(self) -> float:
        """After this time it has something to learn."""
        return -math.inf if self._stale_rows else self._sample_due

    def learn(self, t: float, probes: Array, keep_out: KeepOut, heal: int) -> None:
        """Learn from the last frame, which had these probes, except under fingers and objects."""
        if t > self._sample_due:
            self._take_sample(probes, keep_out, min(t - self._learnt_at, MEMORY_S / 2), heal)
            self._learnt_at = t
        elif self._stale_rows:
            self._estimate(self._stale_rows.pop())

    def absorb(self, probes: Array, centres_px: Sequence[complex]) -> None:
        holds = holds_at(centres_px, self._layout, probes, self._untouched)
        holds["absorb"] = True
        self._binarizer.blend(holds, 0, 0, NEVER)
        if self._ring:
            self._binarizer.fill_ring()

    @property
    def _sample_due(self) -> float:
        return -math.inf if self.settling else self._learnt_at + 0.95 * self._period_s

    def _take_sample(self, probes: Array, keep_out: KeepOut, elapsed_s: float, heal: int) -> None:
        held_px, cover = keep_out.held_px, Cover(self._layout, keep_out.tags_px)
        binarizer, settling = self._binarizer, self.settling
        holds = holds_at(held_px, self._layout, probes, self._untouched)
        if keep_out.tags_px is not None:
            holds = np.concatenate([holds, cover.holds(probes, self._untouched)])[:MAX_PEAKS]
        elif not held_px:
            np.copyto(self._untouched, probes[2])
        self.samples += 1
        self._still_samples *= not held_px
        if settling or self._settings.model == "mean":
            binarizer.blend(holds, max(round(FULL_RATE / self.samples), 1), UNLIMITED, NEVER)
            if self._ring and not self.settling:
                binarizer.fill_ring()
        elif self._ring:
            binarizer.store(holds, self.samples % self._ring)
            while self._stale_rows:
                self._estimate(self._stale_rows.pop())
            rows = self._layout.plane_shape[0]
            step = math.ceil(rows / RING_SLICES)
            self._stale_rows = [range(first, min(first + step, rows)) for first in range(0, rows, step)]
        elif not held_px and self._keeps_still(probes, heal, cover.free):
            binarizer.blend(holds, round(FULL_RATE * min(elapsed_s / STILL_MEMORY_S, 0.5)), UNLIMITED, heal)
        else:
            daylight = abs(median(probes[1])) / MEMORY_S  # what moves the whole picture may go faster
            drift = 0 if held_px else DRIFT_GREY_S * GREY  # or the hand of a resting finger would sink in
            limit = round((drift + daylight) * elapsed_s * FULL_RATE)
            binarizer.blend(holds, round(FULL_RATE * elapsed_s / MEMORY_S), limit, heal)

    def _estimate(self, rows: range) -> None:
        self._binarizer.estimate(rows, WEISZFELD_STEPS if self._settings.model == "median" else 0)

    def _keeps_still(self, probes: Array, clear_change: int, free: Array) -> bool:
        change = probes[1].astype(np.int32) - round(median(probes[1]))
        seen, changed = change + probes[2], (abs(change) > clear_change) & free
        motion = seen - self._last_seen
        still = abs(motion - median(motion))[changed].sum() < STILL_SHARE * abs(change[changed]).sum()
        self._last_seen, self._still_samples = seen, (self._still_samples + 1) * bool(still)
        return self._still_samples >= STILL_SAMPLES

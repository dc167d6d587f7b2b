"""The same as `kernels/`, by OpenCV and numpy: for installs with no compiler, and as a reference."""

import functools
import os
from contextlib import AbstractContextManager, nullcontext

import cv2
import numpy as np

from tracker.data.pictures import CANDIDATE
from tracker.detect.binarize.background import check_ring_fits
from tracker.detect.binarize.band_pass import BandPass
from tracker.detect.binarize.contract import FULL_RATE, Binarizer, Findings, Planes
from tracker.detect.binarize.layout import GREY, MAX_PEAKS, NEVER, Layout
from tracker.detect.binarize.shrinker import OpenCVShrinker
from tracker.detect.contours.batch import Batch
from tracker.detect.contours.features import Reader
from tracker.detect.contours.scorer import Scorer, trained_scorer
from tracker.types import Array


class OpenCVBackend:
    """The processor, with no driver."""

    name = "OpenCV"

    def __init__(self, fault: str | None = None, scorer: Scorer | None = None) -> None:
        self.fault, self.scorer = fault, scorer or trained_scorer()
        self.in_driver: AbstractContextManager[object] = nullcontext()

    @functools.cached_property
    def _batch(self) -> Batch:
        return Batch(self.scorer)

    def binarizer(self, layout: Layout, ring_samples: int, axes_px: Array) -> Binarizer:
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        check_ring_fits(layout, ring_samples, memory // 4, self.name)
        return self._binarizer(layout, ring_samples, axes_px)

    def _binarizer(self, layout: Layout, ring_samples: int, axes_px: Array) -> Binarizer:
        return OpenCVBinarizer(layout, ring_samples, axes_px, self._batch)


class OpenCVBinarizer:
    """One camera's planes, as numpy arrays."""

    def __init__(self, layout: Layout, ring_samples: int, axes_px: Array, batch: Batch) -> None:
        self._batch, self._peaks = batch, 0
        self._layout, shape, stride = layout, layout.plane_shape, layout.stride
        self._small, self._mask = np.zeros(shape, np.uint8), np.zeros(shape, bool)
        self._stack = np.zeros((5, *shape), np.int16)
        self._response, self._difference, self._background, self._before, self._thresholds = self._stack
        self._thresholds.fill(NEVER)
        self._smooth, self._earlier, self._step = np.zeros((3, *shape), np.int16)
        self._anchors, self._next_anchors = np.full((2, *shape), NEVER, np.int16)
        self._state, self._change = np.zeros((2, *shape), np.int32)
        self._ring = np.zeros((ring_samples, *shape), np.int16)
        self._taps = 16 * layout.blur
        self._shrinker = OpenCVShrinker(layout, self._small)
        self._band_pass = BandPass(layout, self._difference, self._response)
        self._neighbours = np.delete(np.add.outer([-stride, 0, stride], [-1, 0, 1]), 4)[:, None]
        self._reader = Reader(layout, self._stack, self._small, axes_px)
        self._probes = self._stack[:3, *layout.picture][:, :: layout.radius, :: layout.radius]

    def submit(self, frame: Array) -> None:
        self._shrinker.shrink(frame)
        self._smooth, self._earlier = self._earlier, self._smooth
        # Exact in floats; the delta makes ties round up, as the kernel's shift does.
        cv2.sepFilter2D(self._small, cv2.CV_16S, self._taps, self._taps / 8, self._smooth, delta=1 / 16)
        np.subtract(self._smooth, self._background, out=self._difference)
        self._band_pass.run()
        if 0 < len(peaks := self._find_peaks()) <= MAX_PEAKS:
            np.subtract(self._earlier, self._background, out=self._before)
            self._scored = self._batch.add(self._reader.read(peaks))
        self._peaks = len(peaks)

    def collect(self) -> Findings:
        probes, flooded = self._probes.copy(), self._peaks > MAX_PEAKS
        response, difference = (cv2.norm(plane, cv2.NORM_L1) / plane.size for plane in probes[:2])
        candidates = self._scored() if self._peaks and not flooded else np.empty(0, CANDIDATE)
        return Findings(candidates, probes, (response, difference), flooded)

    def _find_peaks(self) -> Array:
        lit = np.greater(self._response, self._thresholds, out=self._mask).ravel().nonzero()[0]
        if not len(lit):
            return lit
        value, around = self._response.take(lit), self._response.take(lit + self._neighbours)
        around[:4] += 1  # of equal neighbours, the first in reading order is the peak
        return np.asarray(lit[value >= around.max(axis=0)])

    def set_thresholds(self, plane: Array) -> None:
        np.copyto(self._thresholds, plane)

    def blend(self, holds: Array, rate: int, limit: int, heal: int) -> None:
        change, step = self._change, self._step_with(holds)
        self._heal(holds, heal)
        np.multiply(step, rate, out=change, dtype=np.int32)
        cv2.min(cv2.max(change, -limit, change), limit, change)
        self._state += change
        for box in self._boxes(holds[holds["absorb"] > 0]):
            self._state[box] = self._smooth[box].astype(np.int32) * FULL_RATE
        np.right_shift(np.add(self._state, FULL_RATE // 2, out=change), 16, out=change)
        np.copyto(self._background, change, casting="unsafe")

    def set_background(self, plane: Array) -> None:
        self._background[:], self._state[:] = plane, plane.astype(np.int32) * FULL_RATE

    def fill_ring(self) -> None:
        self._ring[:] = self._background

    def store(self, holds: Array, slot: int) -> None:
        np.add(self._background, self._step_with(holds), out=self._ring[slot])

    def estimate(self, rows: range, steps: int) -> None:
        samples = self._ring[:, rows.start : rows.stop].astype(np.float32)
        middle = samples.mean(axis=0)
        for _ in range(steps):
            weights = 1 / np.maximum(abs(samples - middle), np.float32(GREY))
            middle = (weights * samples).sum(axis=0) / weights.sum(axis=0)
        self._background[rows.start : rows.stop] = rounded = np.rint(middle).astype(np.int32)
        self._state[rows.start : rows.stop] = rounded * FULL_RATE

    def background(self) -> Array:
        return self._background[self._layout.picture].copy()

    def planes(self) -> Planes:
        picture = self._layout.picture
        return Planes(self._response[picture] > self._thresholds[picture], self.background())

    def _boxes(self, holds: Array) -> list[tuple[slice, slice]]:
        radius, centres = self._layout.radius, holds[["x", "y"]].tolist()
        return [np.s_[y - radius : y + radius + 1, x - radius : x + radius + 1] for x, y in centres]

    def _step_with(self, holds: Array) -> Array:
        np.copyto(self._step, self._difference)
        earlier, anchors = self._anchors, self._next_anchors
        anchors.fill(NEVER)
        if len(holds):
            held = (earlier != NEVER).ravel().nonzero()[0]
            wrong = held[abs(self._difference.take(held)) > GREY]
            anchors.put(wrong, earlier.take(wrong))
        for box, (level, light) in zip(self._boxes(holds), holds[["level", "light"]].tolist(), strict=True):
            unlit = self._background[box] - light
            aim = np.where(earlier[box] == NEVER, unlit + level, earlier[box])
            self._step[box], anchors[box] = aim - unlit, aim
        for box in self._boxes(holds[holds["absorb"] > 0]):
            anchors[box] = NEVER
        self._anchors, self._next_anchors = anchors, earlier
        return self._step

    def _heal(self, holds: Array, heal: int) -> None:
        sunk = self._difference < -heal
        for box in self._boxes(holds):
            sunk[box] = False
        at = sunk.ravel().nonzero()[0]
        at = at[self._thresholds.take(at) < NEVER]
        if len(at):
            radius, stride = self._layout.radius, self._layout.stride
            offsets = np.array([[-radius], [radius], [-radius * stride], [radius * stride]])
            around = self._background.take(at + offsets).min(axis=0).astype(np.int32)
            drop = -self._difference.take(at) - heal - 2 * np.maximum(around - self._smooth.take(at), 0)
            self._state.ravel()[at] -= (drop := np.maximum(drop, 0)) * FULL_RATE
            self._step.ravel()[at] += drop.astype(np.int16)

"""The back end for boards with no OpenCL: the same integers as `kernels/`, by OpenCV and numpy."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

import cv2
import numpy as np

from tracker.detect.binarize.background import check_ring_fits
from tracker.detect.binarize.contract import FULL_RATE, Hold, Patches, Planes
from tracker.detect.binarize.layout import GREY, MAX_PEAKS, NEVER, Layout
from tracker.types import Array


class OpenCVBackend:
    """The processor, with no driver."""

    name = "OpenCV"

    def __init__(self, fault: str | None = None) -> None:
        self.fault = fault
        self.in_driver: AbstractContextManager[object] = nullcontext()

    def binarizer(self, layout: Layout, ring_samples: int) -> "OpenCVBinarizer":
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        check_ring_fits(layout, ring_samples, memory // 4, self.name)
        return OpenCVBinarizer(layout, ring_samples)


class OpenCVBinarizer:
    """One camera's planes, as numpy arrays."""

    def __init__(self, layout: Layout, ring_samples: int) -> None:
        self._layout, shape, stride = layout, layout.plane_shape, layout.stride
        self._halves = [
            np.empty((layout.height << n, layout.width << n), np.uint8)
            for n in reversed(range(layout.shrink.bit_length() - 1))
        ]
        self._small, self._mask = np.zeros(shape, np.uint8), np.zeros(shape, bool)
        self._stack = np.zeros((3, *shape), np.int16)
        self._response, self._difference, self._background = self._stack
        self._smooth, self._step = np.zeros((2, *shape), np.int16)
        self._thresholds, self._anchors, self._next_anchors = np.full((3, *shape), NEVER, np.int16)
        self._state, self._change = np.zeros((2, *shape), np.int32)
        self._ring = np.zeros((ring_samples, *shape), np.int16)
        outer, inner, middle = layout.taps
        self._taps = np.array([outer, inner, middle, inner, outer], np.float32)

        # Shifted views of the flat plane: contiguous, so numpy adds them with SIMD.
        reach, diagonal = layout.reach, layout.diagonal
        start, stop = (layout.margin - reach) * stride, (layout.margin + layout.height + reach) * stride
        flat = self._difference.ravel()
        self._centre, self._out = flat[start:stop], self._response.ravel()[start:stop]
        self._sum = np.empty_like(self._centre)
        self._opposites = [
            (flat[start - offset : stop - offset], flat[start + offset : stop + offset])
            for offset in (reach, reach * stride, diagonal * (stride + 1), diagonal * (stride - 1))
        ]
        self._neighbours = np.delete(_square(1, stride), 4)[:, None]
        self._near, self._wide = _square(reach, stride), _square(layout.radius, stride)
        self._probes = self._stack[:, *layout.picture][:, :: layout.radius, :: layout.radius]

    def submit(self, frame: Array) -> None:
        layout, margin = self._layout, self._layout.margin
        frame = frame[layout.frame_window]
        for half in self._halves:  # halving is the one factor for which OpenCV has a SIMD path
            frame = cv2.resize(frame, half.shape[::-1], half, interpolation=cv2.INTER_AREA)
        right = layout.stride - layout.width - margin
        cv2.copyMakeBorder(frame, margin, margin, margin, right, cv2.BORDER_REPLICATE, self._small)
        if layout.dark:
            np.invert(self._small, out=self._small)
        # Exact in floats; the delta makes ties round up, as the kernel's shift does.
        cv2.sepFilter2D(self._small, cv2.CV_16S, self._taps, self._taps / 8, self._smooth, delta=1 / 16)
        np.subtract(self._smooth, self._background, out=self._difference)
        out = np.add(*self._opposites[0], out=self._out)
        for pair in self._opposites[1:]:
            np.maximum(out, np.add(*pair, out=self._sum), out=out)
        np.subtract(self._centre, np.right_shift(out, 1, out=out), out=out)
        np.greater(self._response, self._thresholds, out=self._mask)

    def collect(self) -> Patches:
        lit = self._mask.ravel().nonzero()[0]
        value, around = self._response.take(lit), self._response.take(lit + self._neighbours)
        around[:4] += 1  # of equal neighbours, the first in reading order is the peak
        peaks = lit[value >= around.max(axis=0)]
        flooded = len(peaks) > MAX_PEAKS
        centres = peaks[: 0 if flooded else None, None]
        wide = centres + self._wide
        return Patches(
            centres.ravel().tolist(),
            self._response.take(centres + self._near),
            self._difference.take(wide),
            self._background.take(wide),
            self._probes.copy(),
            flooded,
        )

    def set_thresholds(self, plane: Array) -> None:
        np.copyto(self._thresholds, plane)

    def blend(self, holds: Sequence[Hold], rate: int, limit: int, heal: int) -> None:
        change, step = self._change, self._step_with(holds)
        np.multiply(step, rate, out=change, dtype=np.int32)
        np.clip(change, -limit, limit, out=change)
        self._state += change
        self._heal(holds, heal)
        for hold in holds:
            if hold.absorb:
                box = self._box(hold)
                self._state[box] = self._smooth[box].astype(np.int32) * FULL_RATE
        np.right_shift(np.add(self._state, FULL_RATE // 2, out=change), 16, out=change)
        np.copyto(self._background, change, casting="unsafe")

    def fill_ring(self) -> None:
        self._ring[:] = self._background

    def store(self, holds: Sequence[Hold], slot: int) -> None:
        np.add(self._background, self._step_with(holds), out=self._ring[slot])

    def estimate(self, rows: range, steps: int) -> None:
        samples = self._ring[:, rows.start : rows.stop].astype(np.float32)
        middle = samples.mean(axis=0)
        for _ in range(steps):
            weights = 1 / np.maximum(abs(samples - middle), np.float32(GREY))
            middle = (weights * samples).sum(axis=0) / weights.sum(axis=0)
        self._background[rows.start : rows.stop] = rounded = np.rint(middle).astype(np.int32)
        self._state[rows.start : rows.stop] = rounded * FULL_RATE

    def planes(self) -> Planes:
        picture = self._layout.picture
        return Planes(self._mask[picture].copy(), self._background[picture].copy())

    def _box(self, hold: Hold) -> tuple[slice, slice]:
        radius = self._layout.radius
        return slice(hold.y - radius, hold.y + radius + 1), slice(hold.x - radius, hold.x + radius + 1)

    def _step_with(self, holds: Sequence[Hold]) -> Array:
        np.copyto(self._step, self._difference)
        earlier, anchors = self._anchors, self._next_anchors
        anchors.fill(NEVER)
        np.copyto(anchors, earlier, where=abs(self._difference) > (GREY if holds else NEVER))
        for hold in holds:
            box = self._box(hold)
            unlit = self._background[box] - hold.light
            aim = np.where(earlier[box] == NEVER, unlit + hold.level, earlier[box])
            self._step[box], anchors[box] = aim - unlit, aim
        for hold in holds:
            if hold.absorb:
                anchors[self._box(hold)] = NEVER
        self._anchors, self._next_anchors = anchors, earlier
        return self._step

    def _heal(self, holds: Sequence[Hold], heal: int) -> None:
        sunk = self._difference < -heal
        for hold in holds:
            sunk[self._box(hold)] = False
        at = sunk.ravel().nonzero()[0]
        at = at[self._thresholds.take(at) < NEVER]
        if len(at):
            radius, stride = self._layout.radius, self._layout.stride
            offsets = np.array([[-radius], [radius], [-radius * stride], [radius * stride]])
            around = self._background.take(at + offsets).min(axis=0).astype(np.int32)
            drop = -self._difference.take(at) - heal - 2 * np.maximum(around - self._smooth.take(at), 0)
            self._state.ravel()[at] -= np.maximum(drop, 0) * FULL_RATE


def _square(radius: int, stride: int) -> Array:
    side = np.arange(-radius, radius + 1)
    return (side[:, None] * stride + side).ravel()

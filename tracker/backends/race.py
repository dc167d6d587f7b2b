"""Timing back ends against each other, on made-up frames."""

import statistics
import time
from collections.abc import Sequence

import cv2
import numpy as np

from tracker.detect.binarize.binarizer import Backend, Binarizer
from tracker.detect.binarize.layout import GREY, NEVER, REACH, Layout
from tracker.detect.binarize.memory import MemoryMap
from tracker.detect.scorer import trained_scorer
from tracker.types import Array

ROUNDS = 24
PAUSE_S = 1 / 60  # as cameras leave. Caches go cold in it, and a device that has gone to sleep is slower
FINGERS = 5  # in each picture


def race(backends: Sequence[Backend], layouts: Sequence[Layout]) -> list[float]:
    """Return each one's median milliseconds for a frame set. They take turns, as a machine's speed drifts."""
    frames = [_frame(layout) for layout in layouts]
    runners = [[flat_binarizer(backend, layout) for layout in layouts] for backend in backends]
    times_ms: list[list[float]] = [[] for _ in backends]
    for _ in range(ROUNDS):
        for binarizers, own_ms in zip(runners, times_ms, strict=True):
            time.sleep(PAUSE_S)
            start = time.perf_counter()
            for binarizer, frame in zip(binarizers, frames, strict=True):
                binarizer.submit(frame, is_last=binarizer is binarizers[-1])
            for binarizer in binarizers:
                binarizer.collect()
            own_ms.append(1000 * (time.perf_counter() - start))
    return [round(statistics.median(each), 3) for each in times_ms]


def flat_binarizer(backend: Backend, layout: Layout, threshold: int = 4 * GREY) -> Binarizer:
    """Return one for a camera that looks straight at the surface, with the same threshold everywhere."""
    shape, finger_px = (layout.height, layout.width), layout.reach / REACH
    axes_px = np.full((*shape, 2), (finger_px, finger_px * 1j), np.complex64)
    binarizer = backend.binarizer(MemoryMap(layout, axes_px), trained_scorer())
    binarizer.set_thresholds(layout.padded(np.full(shape, threshold, np.int16), NEVER))
    return binarizer


def _frame(layout: Layout) -> Array:
    width, height = layout.frame_size
    frame = np.zeros((height, width), np.uint8)
    for n in range(1, FINGERS + 1):
        centre = width * n // (FINGERS + 1), height * n // (FINGERS + 1)
        cv2.circle(frame, centre, layout.reach * layout.shrink * 2 // 3, 100, cv2.FILLED)
    return frame

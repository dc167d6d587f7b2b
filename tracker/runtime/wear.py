"""Slow decline: how each camera sees the table now, against how it did in its calibration."""

import statistics
from collections import deque
from types import EllipsisType
from typing import NamedTuple

import cv2
import numpy as np

from tracker.config import Config
from tracker.data.conditions import CameraState
from tracker.geometry.mount import thumbnail_of
from tracker.geometry.view import View
from tracker.pipeline import Pipeline, Trace
from tracker.types import JUMP_GREY, WHITE_GREY, Array

STEP_S, VIEWS = 2, 9  # the median of so many has no passing hand in it
FEWEST_CELLS = 4  # that were touched: one person's light tap is no decline
FINE_PX, COARSE_PX = 1.0, 2.5  # of a thumbnail: blur takes more of the finer detail
SIGMAS_PX = np.linspace(0, 3, 13)
PLAIN_GREY = 0.08  # with less fine detail than this, a view shows no blur
LIMITS = {
    "finger_contrast": (0.6, np.inf),
    "brightness": (0.6, 1.7),
    "added_blur_mm": (0, 2.5),
}  # as in alerts.yml


class Reading(NamedTuple):
    """The first two are ratios. Each is None while it cannot be told."""

    finger_contrast: float | None = None
    brightness: float | None = None
    added_blur_mm: float | None = None


class Wear:
    """It is fed on the loop's thread. Any thread may read it, and does the arithmetic."""

    def __init__(self) -> None:
        self._views: dict[int, tuple[View, deque[Array]]] = {}
        self._contrasts: dict[int, float] = {}
        self._due: dict[int, float] = {}
        self._known: dict[int, tuple[float, Reading]] = {}

    def take(self, pipeline: Pipeline, trace: Trace) -> None:
        for camera, (t, grey, view) in trace.decoded.pictures.items():
            if (
                t < self._due.get(camera, 0)
                or trace.judgement.conditions[camera].state is CameraState.SETTLING
            ):
                continue
            self._due[camera] = t + STEP_S
            if self._views.get(camera, (None,))[0] is not view:
                self._views[camera] = view, deque(maxlen=VIEWS)
            if view.mount.thumbnail:
                self._views[camera][1].append(thumbnail_of(grey))
            cells = pipeline.locator.usual_fingers().get(camera, []) if view.mount.samples else []
            self._contrasts[camera] = (
                statistics.median(each[2] for each in cells) if len(cells) >= FEWEST_CELLS else 0
            )

    def of(self, camera: int) -> Reading:
        if (due := self._due.get(camera)) is None or camera not in self._views:
            return Reading()
        if self._known.get(camera, (None,))[0] != due:
            view, views = self._views[camera]
            compared = _compared(view, list(views)) if len(views) > VIEWS // 3 else ()
            self._known[camera] = due, Reading(round(self._contrasts.get(camera, 0), 2) or None, *compared)
        return self._known[camera][1]

    def lines(self, config: Config) -> list[tuple[str, list[tuple[str, bool]]]]:
        """Return, for each camera, each reading in words, and whether it is within its limits."""
        forms = "{:.0%}", "{:.0%}", "{:.1f} mm"
        return [
            (
                config.camera_name(camera),
                [
                    ("", True) if value is None else (form.format(value), bool(low <= value <= high))
                    for value, form, (low, high) in zip(self.of(camera), forms, LIMITS.values(), strict=True)
                ],
            )
            for camera in sorted(self._views.copy())
            if any(self.of(camera))
        ]


def _compared(view: View, views: list[Array]) -> tuple[float | None, float | None]:
    if (empty := view.mount.empty_view()) is None:
        return None, None
    then = empty.astype(np.float32)
    now = cv2.resize(
        np.median(views, axis=0).astype(np.float32), then.shape[::-1], interpolation=cv2.INTER_AREA
    )
    brightness = round(float((np.median(now) + JUMP_GREY) / (np.median(then) + JUMP_GREY)), 2)
    unclipped = (
        cv2.erode((np.maximum(now, then) < WHITE_GREY).view(np.uint8), np.ones((15, 15), np.uint8)) > 0
    )
    if not unclipped.any() or _detail(then, FINE_PX, unclipped) < PLAIN_GREY:
        return brightness, None
    known = [
        softness(cv2.GaussianBlur(then, (0, 0), each) if each else then, unclipped) for each in SIGMAS_PX
    ]
    sigma_px = np.interp(softness(now, unclipped), np.maximum.accumulate(known), SIGMAS_PX)
    pitch_mm = np.median(view.pitch_mm[::4, ::4]) * view.size[0] / then.shape[1]
    return brightness, round(float(sigma_px * pitch_mm), 1)


def softness(picture: Array, where: Array | EllipsisType = ...) -> float:
    """It depends on neither the gain nor a shift."""
    return _detail(picture, COARSE_PX, where) / (_detail(picture, FINE_PX, where) + 1e-9)


def _detail(picture: Array, sigma_px: float, where: Array | EllipsisType) -> float:
    return float(abs(cv2.Laplacian(cv2.GaussianBlur(picture, (0, 0), sigma_px), -1))[where].mean())

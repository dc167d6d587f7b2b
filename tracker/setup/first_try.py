"""From a picture of a sheet of paper to strokes on it. All else is learnt from a few presses."""

import math
import threading
from collections import deque
from dataclasses import replace
from typing import Literal

import cv2
import numpy as np

from tracker.geometry.finger_size import finger_mm_for
from tracker.output.contract import Update
from tracker.runtime.loop import Loop
from tracker.types import Array, FrameSet, Touch

Phase = Literal["presses", "corners", "drawing"]
Point = tuple[int, int, float, float]  # its number, its touch's id, and its place

PRESSES, PRESS_S = 2, 0.2  # that tell a finger's size
CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)  # clockwise from the top left
APART = 0.15  # of the picture, between two corners
MOST_POINTS = 20_000


class FirstTry:
    """It follows a loop. Any thread may read it."""

    def __init__(self, loop: Loop, asks_for_corners: bool) -> None:
        self.loop, self._asks_for_corners = loop, asks_for_corners
        self.phase: Phase = "presses"
        self.corners: list[tuple[float, float]] = []
        self._lives: dict[int, list[tuple[float, Touch]]] = {}
        self._widths_mm: list[float] = []
        self._to_sheet: Array = np.eye(3)
        self._points, self._count, self._lock = deque[Point](maxlen=MOST_POINTS), 0, threading.Lock()
        loop.subscribe(self._take)

    def points_after(self, number: int) -> list[Point]:
        with self._lock:
            return [each for each in self._points if each[0] > number]

    def clear(self) -> None:
        with self._lock:
            self._points.clear()

    def skip_to_drawing(self) -> None:
        self.phase = "drawing"

    def redo_corners(self) -> None:
        self.phase, self.corners = "corners", []

    def _take(self, _: FrameSet, update: Update) -> None:
        if self.phase == "presses" and (guess := self.loop.guess) and guess.polarity != self._polarity:
            self._set(polarity=guess.polarity)
        for touch in update.touches:
            if self.phase == "drawing":
                self._draw(touch)
            elif touch.state != "up":
                self._lives.setdefault(touch.id, []).append((update.t, touch))
            elif (
                (life := self._lives.pop(touch.id, None))
                and not touch.cancelled
                and update.t - life[0][0] >= PRESS_S
            ):
                self._pressed([each for _, each in life])

    @property
    def _polarity(self) -> str:
        return self.loop.snapshot.config.detection.polarity

    def _set(self, **detection: object) -> None:
        settings = self.loop.snapshot.settings
        self.loop.use(replace(settings, written=settings.written.with_detection(**detection)))

    def _pressed(self, life: list[Touch]) -> None:
        x, y, width_mm = np.median([(each.x, each.y, each.minor_mm) for each in life], axis=0).tolist()
        if self.phase == "presses":
            self._widths_mm.append(width_mm)
            if len(self._widths_mm) == PRESSES:
                self._set(finger_mm=finger_mm_for(self._widths_mm))
                self.phase = "corners" if self._asks_for_corners else "drawing"
        elif all(math.dist((x, y), each) > APART for each in self.corners):
            self.corners = [*self.corners, (x, y)]
            if len(self.corners) == len(CORNERS):
                self._fit(np.array(self.corners, np.float32))

    def _fit(self, corners: Array) -> None:
        """Corners that were pressed out of turn cross each other, and are asked for again."""
        if cv2.isContourConvex(corners):
            self._to_sheet, self.phase = cv2.getPerspectiveTransform(corners, CORNERS), "drawing"
        else:
            self.redo_corners()

    def _draw(self, touch: Touch) -> None:
        x, y, scale = (self._to_sheet @ (touch.x, touch.y, 1)).tolist()
        with self._lock:
            self._count += 1
            self._points.append((self._count, touch.id, round(x / scale, 4), round(y / scale, 4)))

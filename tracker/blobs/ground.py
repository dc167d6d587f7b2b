"""One camera's picture on a coarse raster of the surface, beside how the bare surface looked."""

import math

import cv2
import numpy as np

from tracker.blobs.regions import Regions
from tracker.config import Surface
from tracker.data.pictures import Picture
from tracker.geometry.rectifier import Rectifier
from tracker.geometry.view import View
from tracker.support.statistics import median
from tracker.types import Array

PITCH_MM, MOST_CELLS = 3, 400  # along the surface's longer side
FIRST_S, MEMORY_S = 0.3, 2  # the bare surface starts as a plain mean, and then follows the light
SAMPLE = np.s_[2::5, 2::5]  # the cells by which the light and the noise are judged
LEAST_NOISE_GREY = 0.4


def pitch_mm_of(surface: Surface) -> float:
    return max(PITCH_MM, max(surface.width_mm, surface.height_mm) / MOST_CELLS)


class Ground:
    """The fingers' background will not do: a cup sinks into it within a second."""

    def __init__(self, view: View, before: "Ground | None" = None) -> None:
        """It keeps what the one `before` has learnt, if that saw each cell in the same place."""
        self.view, pitch_mm = view, pitch_mm_of(view.surface)
        across, down = (
            np.arange(0.5, side / pitch_mm + 0.5) for side in (view.surface.width_mm, view.surface.height_mm)
        )
        self._pixels, self.inside_mm = Rectifier(view).working_map((across + 1j * down[:, None]) * pitch_mm)
        self._sampled = self.inside_mm[SAMPLE] > 0
        self.grey = self.bare = self._learnt = np.zeros(self.inside_mm.shape, np.float32)
        self.noise_grey, self._t, self._age_s, self._step_s = LEAST_NOISE_GREY, -math.inf, 0.0, 0.0
        if before and before.view.surface == view.surface:
            moved = abs(self._pixels / view.size - before._pixels / before.view.size)[self.inside_mm > 0]
            if moved.max(initial=0) < 1 / min(view.size + before.view.size):  # a pixel of the coarser
                self._learnt, self._age_s, self._t = before._learnt, before._age_s, before._t

    @property
    def is_ready(self) -> bool:
        return self._age_s >= FIRST_S

    def take(self, picture: Picture) -> None:
        small = cv2.resize(picture.grey, self.view.size, interpolation=cv2.INTER_AREA)
        grey = cv2.GaussianBlur(
            cv2.remap(small, self._pixels, None, cv2.INTER_LINEAR).astype(np.float32), (3, 3), 0.7
        )
        if not self._age_s:
            self._learnt = grey.copy()
        self._step_s, self._t, self.grey = min(max(picture.t - self._t, 1e-3), FIRST_S / 4), picture.t, grey
        now, before = grey[SAMPLE][self._sampled], self._learnt[SAMPLE][self._sampled]
        gain, offset, noise_grey = _light(before, now) if len(now) else (1, 0, 0)
        self.bare, self.noise_grey = gain * self._learnt + offset, max(noise_grey, LEAST_NOISE_GREY)

    def learn(self, regions: Regions | None) -> None:
        """Learn from the last picture, except where something lies. Where something has gone, at once."""
        self._age_s, self._learnt = self._age_s + self._step_s, self.bare.copy()
        free = cv2.compare(regions.taken, 0, cv2.CMP_EQ) if regions and self.is_ready else None
        cv2.accumulateWeighted(self.grey, self._learnt, self._step_s / min(self._age_s, MEMORY_S), free)
        if regions:
            cv2.copyTo(self.grey, regions.gone, self._learnt)

    def sees(self, place_mm: complex) -> bool:
        cell = np.array([place_mm.imag, place_mm.real]) / pitch_mm_of(self.view.surface)
        return bool(self.inside_mm[*np.clip(cell.astype(int), 0, np.subtract(self.inside_mm.shape, 1))] > 0)


def _light(before: Array, now: Array) -> tuple[float, float, float]:
    """Return the gain and the offset between two looks at mostly the same things, and the noise."""
    gain, offset = 1.0, median(now - before)
    for _ in range(2):
        misses = abs(now - gain * before - offset)
        alike = misses <= 3 * (usual := median(misses))
        x, y = before[alike] - before[alike].mean(), now[alike] - now[alike].mean()
        steadying = 10 * len(x) * (usual**2 + 0.01)  # or noise on an even surface would be taken for a gain
        gain = float((x @ y + steadying) / (x @ x + steadying))
        offset = float(now[alike].mean() - gain * before[alike].mean())
    return gain, offset, 1.48 * usual  # a normal spread's sigma, from its median size

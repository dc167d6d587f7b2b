"""Fitting one camera's lens and perspective to the targets that it saw."""

import math
from typing import NamedTuple

import numpy as np
import scipy

from tracker.geometry.lens import Lens
from tracker.geometry.mapping import Mapping
from tracker.types import Array, Size

FEWEST_TARGETS = 10  # twenty equations, for a perspective's 8 unknowns and a lens's 6
FEWEST_WITH_LENS = 6  # four fix a perspective, and two more check it
AIM_MM = 0.5  # how well people hit a target: the weight of the data against the priors
# An error matters once it is more than both of these: a finger is not aimed better, nor seen better.
TOLERANCE_MM, TOLERANCE_PX = 3, 2
SLIP_FACTOR = 5  # a target is left out if it is off by that, and by this many times the usual

# How far real lenses stray from plain: centre (in half diagonals), log aspect, three radial terms.
# These keep a sparse grid from bending the parts of the picture that it does not cover.
PRIOR_SPREAD = np.array([0.05, 0.05, 0.02, 2.0, 0.2, 0.05])


class Fit(NamedTuple):
    """One camera's mapping, and how well it meets each target."""

    mapping: Mapping
    errors_mm: Array  # for each target, by a fit that was not shown it
    kept: Array  # whether each target was used


def fit_camera(size: Size, pixels: Array, targets_mm: Array, lens: Lens | None = None) -> Fit:
    """Fit, leaving out the few targets that the finger clearly missed."""
    fewest = FEWEST_WITH_LENS if lens else FEWEST_TARGETS
    kept, errors_mm = np.ones(len(pixels), bool), np.zeros(len(pixels))
    while True:
        indices = np.flatnonzero(kept)
        model = _Model(size, lens, targets_mm[kept])
        values = model.solve(pixels[kept], targets_mm[kept])
        rest_mm = []
        for index in indices:
            others = indices[indices != index]
            without = model.mapping(model.solve(pixels[others], targets_mm[others], values))
            misses_mm = np.hypot(*(np.array(without.to_mm(*pixels.T)) - targets_mm.T))
            errors_mm[index] = misses_mm[index]
            rest_mm.append(np.sqrt(np.mean(misses_mm[others] ** 2)))
        # One slip bends the fit at its neighbours too; the culprit is the one whose absence heals it.
        suspect = indices[np.argmin(rest_mm)]
        slipped = errors_mm[suspect] > max(
            tolerance_mm(model.mapping(values), pixels), SLIP_FACTOR * 1.5 * min(rest_mm)
        )
        spare = len(indices) > max(fewest, 0.8 * len(pixels)) and spans_area(
            targets_mm[indices[indices != suspect]]
        )
        if not (slipped and spare):
            return Fit(model.mapping(values), errors_mm, kept)
        kept[suspect] = False


def rough_mapping(size: Size, pixels: Array, targets_mm: Array, lens: Lens | None) -> Mapping:
    model = _Model(size, lens, targets_mm)
    return model.mapping(model.solve(pixels, targets_mm))


def tolerance_mm(mapping: Mapping, pixels: Array) -> float:
    return max(TOLERANCE_MM, TOLERANCE_PX * float(np.median(mapping.pitch_mm(*pixels.T))))


def spans_area(targets_mm: Array) -> bool:
    """Whether four targets have no three in a line. Without them a homography is nonsense."""
    points = targets_mm @ np.array([1, 1j])
    for a, b in ((0, 1), (0, 2), (1, 2)):  # a line through all but one passes through two of any three
        off_line = np.abs(((points - points[a]) / (points[b] - points[a])).imag) > 1e-3
        if np.count_nonzero(off_line) < 2:
            return False
    return True


class _Model:
    """The unknowns as one vector: eight of the homography, then six of the lens unless it is known."""

    def __init__(self, size: Size, lens: Lens | None, targets_mm: Array) -> None:
        self._size, self._lens = size, lens
        (x, y), spread = targets_mm.mean(axis=0), targets_mm.std()
        self._to_mm = np.array([[spread, 0, x], [0, spread, y], [0, 0, 1]])

    def mapping(self, values: Array) -> Mapping:
        homography = self._to_mm @ np.append(values[:8], 1).reshape(3, 3)
        return Mapping(size=self._size, lens=self._lens_of(values), homography=homography.tolist())

    def solve(self, pixels: Array, targets_mm: Array, start: Array | None = None) -> Array:
        def residuals(values: Array) -> Array:
            misses_mm = np.array(self.mapping(values).to_mm(*pixels.T)) - targets_mm.T
            return np.append(misses_mm / AIM_MM, values[8:] / PRIOR_SPREAD[: len(values) - 8])

        if start is None:
            bends = [[]] if self._lens else [[0, 0, 0, a, 0, 0] for a in (0, -0.3, -0.6, -1, -1.5)]
            starts = [self._linear_start(pixels, targets_mm, bend) for bend in bends]
            start = min(starts, key=lambda values: float(np.sum(residuals(values) ** 2)))
        return np.asarray(scipy.optimize.least_squares(residuals, start, method="lm", max_nfev=2000).x)

    def _lens_of(self, values: Array) -> Lens:
        if self._lens:
            return self._lens
        (width, height), unit_px = self._size, math.hypot(*self._size) / 2
        dx, dy, log_aspect, a, b, c = values[8:].tolist()
        centre_px = ((width - 1) / 2 + dx * unit_px, (height - 1) / 2 + dy * unit_px)
        aspect = math.exp(min(max(log_aspect, -1), 1))
        return Lens(centre_px=centre_px, unit_px=unit_px, aspect=aspect, radial=(a, b, c))

    def _linear_start(self, pixels: Array, targets_mm: Array, bend: list[float]) -> Array:
        rays = np.array(self._lens_of(np.append(np.zeros(8), bend)).ray(*pixels.T)).T
        x, y, _ = np.linalg.solve(self._to_mm, np.vstack([targets_mm.T, np.ones(len(rays))]))[..., None]
        rows = np.block([[rays, 0 * rays, -x * rays], [0 * rays, rays, -y * rays]])
        return np.append(np.linalg.lstsq(rows[:, :8], -rows[:, 8], rcond=None)[0], bend)

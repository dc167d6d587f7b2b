"""Patches of the empty view that calibration stored, and where they are now."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from tracker.config import Camera, Surface
from tracker.geometry.mapping import Mapping
from tracker.support.steps import Steps
from tracker.types import Array, Size

WINDOW = 11  # pixels along a landmark's side
CELLS = 13  # along the longer side. Each has at most one landmark
FINE, COARSE = 0.9, 2.7  # the band that is compared, in pixels: noise is finer, and light is coarser
BAND_NOISE = 0.25  # the share of white noise that lies in that band
GRAIN_AREA = 9  # pixels over which it is correlated
CLEAR = 1.5  # times the noise: a patch with less contrast is no landmark
BAND_STEP = 0.2  # and of a step between two grey levels
PLATEAUS = 0.7  # a picture with this share of equal neighbours has lost its noise to compression
TALLEST = 4  # grey levels between two of them, at a JPEG quality of 25. A taller step is a real edge
BLOCK_PX = 8  # of the full frame. JPEG codes each such square on its own
SOLID = 2.5  # times the noise, with that: a landmark with this contrast counts half
BOLD = 3  # times the contrast of the usual cell: noise and compression make no such landmark
FEWEST = 2  # solid landmarks: with fewer, a scene is not surveyed
SAME = 0.75  # correlation from which a patch counts as found
BEST = 0.99  # and beyond which interpolation limits its place, not noise
NEARBY = 0.25  # of the surface. What lies farther out is the room, or the lens's own rim
SMALLEST = 40  # pixels along the longer side

CORNERS = ("top left", "top right", "bottom left", "bottom right")

_DOWN, _ACROSS = np.indices((WINDOW, WINDOW), np.float32).reshape(2, -1) - WINDOW // 2
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 0.01)


class Sightings(NamedTuple):
    """Where the landmarks were found in one picture."""

    rays: Array
    gauges: Array  # for each, 2x3: from a ray to how far it misses the landmark, in standard errors
    found: Array
    in_view: Array  # those that could have been


class Detail(NamedTuple):
    """A small picture, with its light taken out."""

    levels: Array
    span_px: Array  # the width and height that it covers, in pixels of the full frame


class Landmarks:
    """One camera's fixed scene: the surface's rim, its dirt and grain, the reflections of its lamps."""

    def __init__(self, empty: Array, mapping: Mapping, surface: Surface, settings: Camera) -> None:
        self._lens, self.span_px = mapping.lens, np.array(mapping.size)
        self.size, noise = empty.shape[::-1], _noise(empty)
        levels = [empty.astype(np.float32)]
        while max(levels[-1].shape) >= 2 * SMALLEST and len(levels) < 3:
            levels.append(_halved(levels[-1]))
        step = max(_step(empty), 2 * _seam(empty, mapping.size))
        floors = [math.hypot(noise / 2**n * BAND_NOISE, BAND_STEP * step) for n in range(len(levels))]
        choices = [
            self._wanted(*each, mapping, surface, settings) for each in zip(levels, floors, strict=True)
        ]
        # A smooth scene shows only when it is shrunk further, but is then placed less well.
        self._halvings = max(range(len(levels)), key=lambda n: choices[n][1].sum() / 2**n)
        (self._points, self.weights, self._bold), self._floor = (
            choices[self._halvings],
            floors[self._halvings],
        )
        self._stored = self.detail(empty, self.span_px).levels
        self.overlap = max(WINDOW / _cell(self._stored), 1) ** 2  # how many landmarks share a pixel
        self.bare = self._bare_corners(mapping)
        if len(self._points):
            self._measure()

    def share(self, agreeing: Array, in_view: Array) -> float:
        """Return the share that agrees. Bold ones in every corner are enough: faint ones may be noise."""
        choices = [self.weights] if self.bare else [self.weights, self.weights * self._bold]
        return max(float(each @ agreeing / max(each @ in_view, FEWEST)) for each in choices)

    def spread(self, chosen: Array) -> float:
        """Return how widely these lie: 1 is all over the picture, and 0 is on one line."""
        weights = self.weights * chosen / (self.weights @ chosen)
        off = self._points - weights @ self._points
        (xx, xy), (_, yy) = (off.T * weights @ off).tolist()
        return 12 * math.sqrt(abs(xx * yy - xy * xy)) / int(self._stored.size)

    def detail(self, small: Array, span_px: Array) -> Detail:
        """`small` has the size of the stored view."""
        picture = small.astype(np.float32)
        for _ in range(self._halvings):
            picture = _halved(picture)
        band = _band(picture)
        contrast = cv2.sqrt(cv2.blur(band * band, (WINDOW, WINDOW)) + np.float32(4 * self._floor**2))
        return Detail(cv2.addWeighted(band / contrast, 40, band, 0, 128, dtype=cv2.CV_8U), span_px)

    def shift_of(self, detail: Detail) -> Array:
        """Return about how far the whole picture has moved, from the peak of its correlation."""
        stored, seen = (np.fft.rfft2(each - each.mean()) for each in (self._stored, detail.levels))
        shape = np.array(self._stored.shape)
        peak = np.unravel_index(
            np.fft.irfft2(seen * stored.conj(), self._stored.shape, (0, 1)).argmax(), shape
        )
        return np.asarray(((peak + shape // 2) % shape - shape // 2)[::-1])

    def find(self, detail: Detail, correction: Array, shift: Array | float = 0) -> Steps[Sightings]:
        """Look for each near where it would be if this correction were right."""
        yield
        turned = _unit(self._rays @ np.linalg.inv(correction).T)
        starts = (self._points + (self._to_px @ turned[..., None])[..., 0] + shift).astype(np.float32)
        points = cv2.calcOpticalFlowPyrLK(
            *(self._stored, detail.levels, self._points, starts.copy()),
            winSize=(WINDOW, WINDOW),
            maxLevel=0,
            criteria=_STOP,
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )[0].reshape(-1, 2)
        yield
        correlation = (_standard(_patches(detail.levels, points)) * self._patches).sum(axis=1)
        found = (correlation > SAME) & self._inside(points)
        errors = np.sqrt(2 * np.maximum(1 - correlation, self._least_unlike) * GRAIN_AREA)
        gauges = self._gauges * (found / errors)[:, None, None]
        return Sightings(self._rays_of(points, detail.span_px), gauges, found, self._inside(starts))

    def _wanted(
        self, picture: Array, noise: float, mapping: Mapping, surface: Surface, settings: Camera
    ) -> tuple[Array, Array, Array]:
        """Return the landmarks' places, their weights, and which are bold."""
        points, clarity = _best_points(picture, noise)
        bold = clarity > BOLD * np.median(np.maximum(clarity, CLEAR)) if len(points) else clarity > 0
        x, y = ((points + 0.5) / picture.shape[::-1]).T
        x_mm, y_mm = mapping.to_mm(x * mapping.size[0], y * mapping.size[1])
        wanted = (
            np.maximum(abs(x_mm / surface.width_mm - 0.5), abs(y_mm / surface.height_mm - 0.5)) < 0.5 + NEARBY
        )
        wanted &= clarity > CLEAR
        for left, top, right, bottom in settings.ignore:
            wanted &= (x < left) | (x > right) | (y < top) | (y > bottom)
        return points[wanted], 1 / (1 + (SOLID / clarity[wanted]) ** 4), bold[wanted]

    def _bare_corners(self, mapping: Mapping) -> tuple[str, ...]:
        """Return the quarters of the view that have no bold landmark, as they lie on the surface."""
        points = (self._points[self._bold] + 0.5) / self._stored.shape[::-1]
        x_mm, y_mm = mapping.to_mm(*(np.vstack([(0.5, 0.5), points]) * self.span_px).T)
        marked = (x_mm[1:] > x_mm[0]) + 2 * (y_mm[1:] > y_mm[0])
        return tuple(name for n, name in enumerate(CORNERS) if n not in marked)

    def _measure(self) -> None:
        """An edge places a landmark only across itself, so each has a gauge from its own gradients."""
        points, patches = self._points, _patches(self._stored, self._points)
        self._patches, self._rays = _standard(patches), self._rays_of(points, self.span_px)
        self._least_unlike = np.maximum(np.sqrt(1 / self.weights - 1) / SOLID**2 / 2, 1 - BEST)
        steps = [
            self._rays_of(points + way, self.span_px) - self._rays_of(points - way, self.span_px)
            for way in np.eye(2) / 2
        ]
        self._to_px = np.linalg.pinv(np.stack(steps, -1))
        self._to_px -= self._to_px @ self._rays[..., None] * self._rays[:, None]
        slopes = np.stack(np.gradient(patches.reshape(-1, WINDOW, WINDOW), axis=(2, 1)), 1)
        slopes = slopes.reshape(len(points), 2, -1) / patches.std(axis=1)[:, None, None]
        strengths, ways = np.linalg.eigh(slopes @ slopes.transpose(0, 2, 1))
        strengths[:, 0] = np.maximum(strengths[:, 0] - 0.1 * strengths[:, 1], 0)  # along an edge, it is noise
        self._gauges = np.sqrt(strengths)[..., None] * ways.transpose(0, 2, 1) @ self._to_px

    def _rays_of(self, points: Array, span_px: Array) -> Array:
        x_px, y_px = ((points + 0.5) * (span_px / self._stored.shape[::-1]) - 0.5).T
        return _unit(np.stack(self._lens.ray(x_px, y_px), -1))

    def _inside(self, points: Array) -> Array:
        half = (np.array(self._stored.shape[::-1]) - 1) / 2
        return np.asarray((abs(points - half) <= half - WINDOW // 3).all(axis=1))


def _best_points(picture: Array, noise: float) -> tuple[Array, Array]:
    """Return the place of most contrast in each cell, and that contrast over the noise."""
    band, cell, rim = _band(picture), _cell(picture), WINDOW // 2
    contrast = cv2.blur(band * band, (WINDOW, WINDOW)) - cv2.blur(band, (WINDOW, WINDOW)) ** 2
    focus, points = cv2.GaussianBlur(band * band, (0, 0), 2), []
    for top in range(rim, picture.shape[0] - rim, cell):
        for left in range(rim, picture.shape[1] - rim, cell):
            x, y = cv2.minMaxLoc(focus[:-rim, :-rim][top : top + cell, left : left + cell])[3]
            points.append((left + x, top + y, math.sqrt(abs(contrast[top + y, left + x])) / noise))
    table = np.array(points, np.float32).reshape(-1, 3)
    return table[:, :2], table[:, 2]


def _cell(picture: Array) -> int:
    return max(int(max(picture.shape)) // CELLS, WINDOW // 2)


def _noise(picture: Array) -> float:
    """Immerkær's mask cancels all that is smooth, and has a norm of 6."""
    mask = np.outer([1, -2, 1], [1, -2, 1]).astype(np.float32)
    return float(np.median(abs(cv2.filter2D(picture, cv2.CV_32F, mask)))) / 0.6745 / 6


def _step(picture: Array) -> float:
    """Rounding and JPEG make terraces of a smooth slope. Their edges stay with the sensor, not the scene.

    With no noise to blur them they are as sharp as any mark, so a step then counts twice.
    """
    steps: Array = abs(np.diff(picture.astype(np.int16)))
    terraces = steps[(steps > 0) & (steps <= TALLEST)]
    return 2 * float(np.percentile(terraces, 60)) if terraces.size and np.mean(steps == 0) > PLATEAUS else 1


def _seam(picture: Array, frame_size: Size) -> float:
    """Return the usual step between two blocks of a JPEG, from how much rougher the picture is on their grid.

    On a steep slope no terrace is flat, but the seams are as sharp, and stay with the sensor too.
    """
    squares = []
    for rows, side_px in zip((picture, picture.T), frame_size, strict=True):
        # The third difference cancels the slope, and answers a step with twice its height.
        steps = np.diff(rows.astype(np.float32), 3) / 2
        if steps.size:
            rough, block = np.minimum(steps**2, TALLEST**2).mean(axis=0), BLOCK_PX * rows.shape[1] / side_px
            on_grid = np.cos(math.tau * (np.arange(len(rough)) + 2) / block)
            squares.append(block * float(np.mean((rough - rough.mean()) * on_grid)))
    return math.sqrt(max(sum(squares) / 2, 0))


def _halved(picture: Array) -> Array:
    height, width = picture.shape
    return np.asarray(cv2.resize(picture, (width // 2, max(height // 2, 1)), interpolation=cv2.INTER_AREA))


def _band(picture: Array) -> Array:
    """Leave out what a whole row has, since a dimmed lamp draws rolling bands, in calibration too.

    The surface's rim often runs just inside the picture's. Mirrored there, it would move the wrong way.
    """
    band = cv2.GaussianBlur(picture, (5, 5), FINE, borderType=cv2.BORDER_REPLICATE)
    band -= cv2.GaussianBlur(picture, (15, 15), COARSE, borderType=cv2.BORDER_REPLICATE)
    ranked = np.sort(band[:, ::2], axis=1)
    return np.asarray(band - ranked[:, ranked.shape[1] // 2, None])


def _patches(picture: Array, points: Array) -> Array:
    x, y = points[:, :1] + _ACROSS, points[:, 1:] + _DOWN
    return np.asarray(
        cv2.remap(picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT_101), np.float32
    )


def _standard(patches: Array) -> Array:
    return _unit(patches - patches.mean(axis=1, keepdims=True))


def _unit(rows: Array) -> Array:
    return np.asarray(rows / (np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None] + 1e-9))

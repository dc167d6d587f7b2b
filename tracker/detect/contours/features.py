"""What is measured of each peak. Nothing here depends on which way the hand points."""

from typing import NamedTuple

import cv2
import numpy as np

from tracker.detect.binarize.layout import GREY, Layout
from tracker.detect.contours.rings import (
    ARRIVAL_RINGS,
    BACKGROUND_RINGS,
    DIRECTIONS,
    NEAR_RINGS,
    RINGS,
    SPOKES,
)
from tracker.types import Array

SKIRT = 0.4  # of a peak's height: the response below this has no say in its centre
SQUASH = 4  # no feature passes this, so that one wild value cannot outvote the rest

# Each ring gives five figures: its mean, least and most, and the least and most of its opposite pairs' means.
_ROWS = {
    "edge": NEAR_RINGS - 1,  # how the light falls off: a contact is in focus, and what hovers is not
    "attachment": len(RINGS) - NEAR_RINGS,  # a finger, a palm, the rest of a cup's rim
    "size": 1,  # the contour at half contrast
    "scenery": len(BACKGROUND_RINGS),  # what a shaken camera or a change of gain would leave here
    "arrival": len(ARRIVAL_RINGS),  # the change since the last frame
}
_SINGLES = {
    "edge": ("flatness",),
    "size": ("lopsidedness",),
    "arrival": ("rise",),
    "contrast": ("glow", "signal", "grey", "headroom"),
    "pixels": ("grain", "finger_px", "reach", "border"),
}
# The group of each feature, in the order in which they are measured.
GROUPS = np.array(
    5 * [group for group, rows in _ROWS.items() for _ in range(rows)]
    + [group for group, names in _SINGLES.items() for _ in names]
)


class Planes(NamedTuple):
    """One camera's padded planes, as the binarizer left them."""

    small: Array
    difference: Array
    before: Array  # the difference in the last frame
    background: Array
    response: Array
    thresholds: Array


class Measurements(NamedTuple):
    """A row for each peak."""

    features: Array
    centre_px: Array  # of the response, in the plane
    axes_px: Array  # a fingertip's width along the surface's x and y
    contour: Array  # along each spoke, how far the light stays above half its contrast
    response: Array
    height: Array


class Measurer:
    """Measures all the peaks of a frame at once."""

    def __init__(self, layout: Layout, axes_px: Array) -> None:
        self._layout, self._axes_px, reach = layout, axes_px.reshape(-1, 2), layout.reach
        y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1)
        disc = x * x + y * y <= reach * reach
        self._disc, self._disc_px = (y * layout.stride + x)[disc], (x + 1j * y)[disc].astype(np.complex64)
        points = np.outer(RINGS, DIRECTIONS).ravel()
        self._points = np.array([points.real, points.imag], np.complex64)

    def measure(self, planes: Planes, peaks: Array) -> Measurements:
        response, axes_px = planes.response.take(peaks).astype(np.float32), self._axes_px[peaks]
        centre_px = self._centroid(planes.response, peaks, response)
        points = (axes_px @ self._points + centre_px[:, None]).reshape(len(peaks), len(RINGS), SPOKES)

        light = _sample(planes.difference, points)
        height = light[:, 0, 0]
        contrast = np.maximum(height - _pairs(light[:, 1:NEAR_RINGS]).min(axis=(1, 2)), response)
        scale = 1 / contrast[:, None, None]
        fall = (light - height[:, None, None]) * scale
        contour = _contour(fall)
        scenery = _sample(planes.background, points[:, (0, *BACKGROUND_RINGS)])
        change = (
            light[:, (0, *ARRIVAL_RINGS)] - _sample(planes.before, points[:, (0, *ARRIVAL_RINGS)])
        ) * scale
        rows = [fall[:, 1:], contour[:, None], (scenery[:, 1:] - scenery[:, :1]) * scale, change[:, 1:]]

        finger_px = np.sqrt(abs((axes_px[:, 0].conj() * axes_px[:, 1]).imag))
        grey = planes.difference.take(peaks) + planes.background.take(peaks).astype(np.float32)
        singles = [
            response / contrast,
            abs(centroid_of(contour)),
            change[:, 0, 0],
            height / contrast,
            np.log(response / planes.thresholds.take(peaks)),
            np.log(contrast / (16 * GREY)),
            grey / (255 * GREY),
            (planes.small.take(peaks) * np.float32(GREY) - grey) / contrast,
            np.log(finger_px / 5),
            self._layout.reach / finger_px,
            np.minimum(self._border_px(centre_px) / finger_px, 2),
        ]
        features = np.concatenate([*_figures(np.concatenate(rows, axis=1)), np.transpose(singles)], axis=1)
        features /= 1 + abs(features) / SQUASH
        return Measurements(features, centre_px, axes_px, contour, response, height)

    def _centroid(self, plane: Array, peaks: Array, response: Array) -> Array:
        mass = np.maximum(plane.take(peaks[:, None] + self._disc) - SKIRT * response[:, None], 0)
        y, x = np.divmod(peaks, self._layout.stride)
        return np.asarray(x + 1j * y + mass @ self._disc_px / mass.sum(axis=1), np.complex64)

    def _border_px(self, centre_px: Array) -> Array:
        layout = self._layout
        x, y = centre_px.real - layout.margin, centre_px.imag - layout.margin
        return np.asarray(np.min([x, layout.width - 1 - x, y, layout.height - 1 - y], axis=0))


def centroid_of(contour: Array) -> Array:
    """Return the middle of the area inside each contour, in fingertip widths from its origin."""
    squares = contour * contour
    return np.asarray((squares * contour) @ DIRECTIONS / (1.5 * squares.sum(axis=1)))


def _sample(plane: Array, points: Array) -> Array:
    """Interpolate between pixels. The blur leaves a plane's three outermost rows and columns wrong."""
    places = (points - np.complex64(3 + 3j)).reshape(len(points), -1, 1).view(np.float32)
    values = cv2.remap(plane[3:-3, 3:-3], places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(values, np.float32).reshape(points.shape)


def _pairs(rings: Array) -> Array:
    return np.asarray((rings[..., : SPOKES // 2] + rings[..., SPOKES // 2 :]) / 2)


def _contour(fall: Array) -> Array:
    lowest = np.minimum.accumulate(fall, axis=1)
    inner, outer = lowest[:, :-1], lowest[:, 1:]
    inside = np.minimum(np.maximum(inner + 0.5, 0) / (inner - outer + 1e-6), 1)
    return np.asarray(np.diff(RINGS) @ inside)


def _figures(rings: Array) -> list[Array]:
    rings = np.ascontiguousarray(rings.transpose(2, 0, 1))  # numpy reduces a first axis far faster
    pairs = (rings[: SPOKES // 2] + rings[SPOKES // 2 :]) / 2
    return [pairs.mean(axis=0), rings.min(axis=0), rings.max(axis=0), pairs.min(axis=0), pairs.max(axis=0)]

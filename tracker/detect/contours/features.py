"""What is measured of each peak. Nothing here depends on which way the hand points."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from tracker.detect.binarize.layout import GREY, MAX_PEAKS, Layout
from tracker.detect.contours.rings import (
    ARRIVAL_RINGS,
    BACKGROUND_RINGS,
    DIRECTIONS,
    FINGER_RINGS,
    NEAR_RINGS,
    RINGS,
    SPOKES,
    TURNS,
)
from tracker.types import Array

SKIRT = 0.4  # of a peak's height: the response below this has no say in its centre
ALIKE = 0.5  # in contrasts, summed over FINGER_RINGS: spokes that differ by far less show no finger
SQUASH = 4  # no feature passes this, so that one wild value cannot outvote the rest

# Each ring gives its mean, least and most, the least and most of its opposite pairs, and each of TURNS.
FIGURES = 5 + len(TURNS)
_ROWS = {
    "edge": NEAR_RINGS - 1,  # how the light falls off: a contact is in focus, and what hovers is not
    "attachment": len(RINGS) - NEAR_RINGS,  # a finger, a palm, the rest of a cup's rim
    "size": 1,  # the contour at half contrast
    "scenery": len(BACKGROUND_RINGS),  # what a shaken camera or a change of gain would leave here
    "arrival": len(ARRIVAL_RINGS),  # the change since the last frame
}
_SINGLES = {
    "edge": ("flatness",),
    "attachment": ("pointing",),
    "size": ("lopsidedness",),
    "arrival": ("rise",),
    "contrast": ("glow", "signal", "grey", "headroom"),
    "pixels": ("grain", "finger_px", "reach", "border"),
}
# The group of each feature, in the order in which they are measured.
GROUPS = np.array(
    FIGURES * [group for group, rows in _ROWS.items() for _ in range(rows)]
    + [group for group, names in _SINGLES.items() for _ in names]
)


# The planes in the binarizer's stack. `BEFORE` is the difference in the last frame.
RESPONSE, DIFFERENCE, BACKGROUND, BEFORE, THRESHOLDS = range(5)

# Each ring that is read, as a plane and an index into RINGS. Ring 0 is the centre.
_READ = [
    (plane, ring)
    for plane, rings in (
        (DIFFERENCE, range(len(RINGS))),
        (BACKGROUND, (0, *BACKGROUND_RINGS)),
        (BEFORE, (0, *ARRIVAL_RINGS)),
    )
    for ring in rings
]
_CONTOUR_ROW = len(RINGS) - 1
_GAPS = np.diff(RINGS)
_FINGER_ROWS = slice(FINGER_RINGS.start - 1, FINGER_RINGS.stop - 1)
_SAME = np.eye(SPOKES, dtype=np.float32)
_TURNED = np.concatenate([np.roll(_SAME, n, 0) + np.roll(_SAME, -n, 0) for n in TURNS]) / 2


def _differences() -> Array:
    """Return the matrix from the rings that are read to the rows of figures, and last the centre's rise."""
    read, centre = dict(zip(_READ, np.eye(len(_READ), dtype=np.float32), strict=True)), 0
    return np.array(
        [read[DIFFERENCE, ring] - read[DIFFERENCE, centre] for ring in (*range(1, len(RINGS)), centre)]
        + [read[BACKGROUND, ring] - read[BACKGROUND, centre] for ring in BACKGROUND_RINGS]
        + [read[DIFFERENCE, ring] - read[BEFORE, ring] for ring in (*ARRIVAL_RINGS, centre)]
    )


_DIFFERENCES = _differences()


class Readings(NamedTuple):
    """All that is taken from a camera's planes. The last axis of each runs over the peaks."""

    light: Array  # by spoke and ring
    pixels: Array  # the peak's own in each plane, then in the unblurred picture, then what its place fixes
    places_px: Array  # a fingertip's width along the surface's x and y, and the centre of the response


class Measurements(NamedTuple):
    """The last axis of each runs over the peaks. Points are complex, and contours are in fingertip widths."""

    features: Array
    centre_px: Array  # of the response, in the working picture
    axes_px: Array  # a fingertip's width along the surface's x and y
    contour: Array  # along each spoke, how far the light stays above half its contrast
    lopsided: Array  # the middle of the area inside that
    behind: Array  # towards the rest of the finger. It is short if no one way stands out
    response: Array
    height: Array
    rise: Array


class Reader:
    """Reads one camera's planes around its peaks."""

    def __init__(self, layout: Layout, stack: Array, small: Array, axes_px: Array) -> None:
        (rows, stride), reach, margin = layout.plane_shape, layout.reach, layout.margin
        self._stack, self._tall, self._small = stack.reshape(len(stack), -1), stack.reshape(-1, stride), small
        y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1)
        disc = x * x + y * y <= reach * reach
        self._disc, self._disc_px = (y * stride + x)[disc, None], (x + 1j * y)[disc].astype(np.complex64)

        planes, rings = np.transpose(_READ)
        spokes = np.outer(DIRECTIONS, RINGS[rings]).ravel()
        self._star = np.column_stack([spokes.real, spokes.imag, np.ones_like(spokes.real)])
        self._plane_px = np.tile(planes * rows * 1j, SPOKES).astype(np.complex64)[:, None]
        self._last_px = np.tile(
            np.array([stride - 4, rows - 4], np.float32), MAX_PEAKS
        )  # the rim is unblurred
        self._corner_px = layout.corner

        y, x = np.indices(layout.plane_shape)
        self._places_px = np.dstack([axes_px, x + 1j * y]).astype(np.complex64).reshape(-1, 3)
        finger_px = np.sqrt(abs((axes_px[..., 0].conj() * axes_px[..., 1]).imag)) + 1e-9
        border_px = np.min(
            [x - margin, layout.width - 1 + margin - x, y - margin, layout.height - 1 + margin - y], axis=0
        )
        fixed = [np.log(finger_px / 5), reach / finger_px, np.minimum(border_px / finger_px, 2)]
        self._fixed = np.dstack(fixed).astype(np.float32).reshape(-1, len(fixed))

    def read(self, peaks: Array) -> Readings:
        own = (
            self._stack.take(peaks, axis=1),
            self._small.take(peaks)[None],
            self._fixed.take(peaks, axis=0).T,
        )
        pixels, places_px = (
            np.concatenate(own, dtype=np.float32),
            self._places_px.take(peaks, axis=0).T.copy(),
        )
        mass = np.maximum(self._stack[RESPONSE].take(peaks + self._disc) - SKIRT * pixels[RESPONSE], 0)
        places_px[2] += self._disc_px @ mass / np.add.reduce(mass)

        points = self._star @ places_px.view(np.float32)
        np.minimum(np.maximum(points, 3, out=points), self._last_px[: points.shape[1]], out=points)
        points.view(np.complex64)[:] += self._plane_px
        light = cv2.remap(self._tall, points.reshape(SPOKES, -1, 2), None, cv2.INTER_LINEAR)
        places_px[2] += self._corner_px
        return Readings(light.reshape(SPOKES, len(_READ), -1), pixels, places_px)


def measure(readings: Sequence[Readings]) -> Measurements:
    """Measure all the cameras' peaks at once, in few calls: each costs more than its arithmetic."""
    light, pixels, places_px = (np.concatenate(parts, axis=-1) for parts in zip(*readings, strict=True))
    read, (response, difference, background, _, threshold, unblurred) = light.astype(np.float32), pixels[:6]
    height, rows = read[0, 0], _DIFFERENCES @ read
    pairs = rows[: SPOKES // 2, : NEAR_RINGS - 1] + rows[SPOKES // 2 :, : NEAR_RINGS - 1]
    contrast = np.maximum(np.minimum.reduce(pairs, (0, 1)) * -0.5, response)
    rows /= contrast
    rows[:, _CONTOUR_ROW] = contour = _contour(rows[:, :_CONTOUR_ROW])
    rise, rows, lopsided = rows[0, -1], rows[:, :-1], centroid_of(contour)

    pairs, grey = (rows[: SPOKES // 2] + rows[SPOKES // 2 :]) * 0.5, difference + background
    figures = [np.add.reduce(pairs) * (2 / SPOKES)]
    figures += [each.reduce(values) for values in (rows, pairs) for each in (np.minimum, np.maximum)]
    shares = _finger_shares(rows)
    turned = (_TURNED @ shares).reshape(len(TURNS), SPOKES, -1).transpose(2, 0, 1) @ rows.transpose(2, 0, 1)
    figures.append(turned.reshape(len(turned), -1).T)
    behind = DIRECTIONS @ shares
    singles = [
        response / contrast,
        abs(behind),
        abs(lopsided),
        rise,
        height / contrast,
        np.log(response / threshold),
        np.log(contrast / (16 * GREY)),
        grey / (255 * GREY),
        (unblurred * GREY - grey) / contrast,
    ]
    features = np.concatenate([*figures, singles, pixels[6:]])
    features /= 1 + abs(features) / SQUASH
    return Measurements(
        features, places_px[2], places_px[:2], contour, lopsided, behind, response, height, rise * contrast
    )


def _finger_shares(rows: Array) -> Array:
    """Return each spoke's share in the rest of the finger. A soft choice, so that no feature jumps."""
    light = np.add.reduce(rows[:, _FINGER_ROWS], axis=1)
    shares = np.square(np.square(np.square(light - np.minimum.reduce(light) + ALIKE)))
    return np.asarray(shares / np.add.reduce(shares))


def _contour(fall: Array) -> Array:
    lowest = np.zeros((len(RINGS), SPOKES, fall.shape[2]), np.float32)
    lowest[1:] = fall.transpose(1, 0, 2)
    np.minimum.accumulate(lowest, out=lowest)
    inner = lowest[:-1]
    inside = np.minimum(np.maximum(inner + 0.5, 0) / (inner - lowest[1:] + 1e-6), 1)
    return np.asarray(_GAPS @ inside.reshape(len(inside), -1)).reshape(SPOKES, -1)


def centroid_of(contour: Array) -> Array:
    squares = contour * contour
    return np.asarray(DIRECTIONS @ (squares * contour) / (1.5 * np.add.reduce(squares)))

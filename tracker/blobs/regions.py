"""Finding what lies on the surface. It has a sharp edge, which a hovering hand and a shadow have not."""

import cmath
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from tracker.config import Blobs
from tracker.data.objects import Outline
from tracker.types import Array

NOISES, FAINTEST_GREY = 5, 5  # by which a thing differs from the bare surface
SOFTEST_MM, SHARP_SHARE = 15, 0.6  # the width of its edge, along this share of it
NEW_EDGE = (
    1.3  # that edge is so much stronger now than on the bare surface. If it is weaker, a thing has gone
)
ROUND = 1.12  # a thing that is no longer than this, against its width, has no direction
ROOM = 4  # cells round a region


class Scene(NamedTuple):
    """The whole surface, each part by the camera that sees it best."""

    grey: Array
    change: Array  # from the bare surface. It is 0 where nobody sees
    noise_grey: float
    pitch_mm: float


class Regions(NamedTuple):
    """The masks are of the raster."""

    outlines: list[Outline]
    taken: Array  # under them
    gone: Array  # where a thing lay while the bare surface was learnt


def regions_in(scene: Scene, settings: Blobs) -> Regions:
    found = Regions([], *(np.zeros(scene.grey.shape, np.uint8) for _ in range(2)))
    least_px = settings.min_mm / scene.pitch_mm
    for change in scene.change, -scene.change:
        mask = cv2.compare(change, max(NOISES * scene.noise_grey, FAINTEST_GREY), cv2.CMP_GT)
        for box, contour in _cores(change, mask, least_px):
            _judge(Scene(scene.grey[box], scene.change[box], *scene[2:]), contour, box, settings, found)
    return found


def _cores(change: Array, mask: Array, least_px: float) -> Iterator[tuple[tuple[slice, slice], Array]]:
    """Yield the contours at half of each region's height. There a blur leaves an edge in its place."""
    for whole in _wide(mask, least_px):
        x, y, width, height = cv2.boundingRect(whole)
        box = np.s_[max(y - ROOM, 0) : y + height + ROOM, max(x - ROOM, 0) : x + width + ROOM]
        part = change[box] * _filled(whole - (box[1].start, box[0].start), change[box].shape)
        level = float(np.percentile(part[(part > 0) & (mask[box] > 0)], 90)) / 2
        yield from ((box, each) for each in _wide(cv2.compare(part, level, cv2.CMP_GT), least_px))


def _wide(mask: Array, least_px: float) -> list[Array]:
    contours = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    return [each for each in contours if len(each) > 2 * least_px and cv2.contourArea(each) > least_px**2 / 2]


def _filled(contour: Array, shape: tuple[int, ...]) -> Array:
    return np.asarray(cv2.drawContours(np.zeros(shape, np.uint8), [contour], 0, 1, cv2.FILLED))


def _judge(part: Scene, contour: Array, box: tuple[slice, slice], settings: Blobs, found: Regions) -> None:
    """A cup may show only as a ring, so a region counts with its holes."""
    inside, edge = _filled(contour, part.grey.shape), (contour[:, 0, 1], contour[:, 0, 0])
    if 2 * cv2.distanceTransform(inside, cv2.DIST_L2, 3).max() * part.pitch_mm < settings.min_mm:
        return
    now, before, steep = (
        _steepness(each)[edge] for each in (part.grey, part.grey - part.change, part.change)
    )
    widths_mm = (
        cv2.morphologyEx(part.change, cv2.MORPH_GRADIENT, None, iterations=ROOM)[edge]
        / (steep + 1e-3)
        * part.pitch_mm
    )
    if np.mean(widths_mm < SOFTEST_MM) < SHARP_SHARE:
        return
    around = cv2.dilate(inside, None, iterations=ROOM - 1)
    outline = _outline(inside, contour, complex(box[1].start, box[0].start), part.pitch_mm)
    if np.median(before) > NEW_EDGE * np.median(now):
        found.gone[box] |= around
    elif outline.major_mm <= settings.max_mm:
        found.taken[box] |= around
        found.outlines.append(outline)


def _steepness(levels: Array) -> Array:
    """Return the steepest slope next to each cell."""
    slopes = (cv2.Scharr(levels, -1, *way, scale=1 / 32) for way in ((1, 0), (0, 1)))
    return np.asarray(cv2.dilate(cv2.magnitude(*slopes), None))


def _outline(inside: Array, contour: Array, corner_px: complex, pitch_mm: float) -> Outline:
    """Its sizes are its extents along its own axes, which suits a card as it does a cup."""
    moments = cv2.moments(inside, binaryImage=True)
    centre_px = complex(moments["m10"], moments["m01"]) / moments["m00"] + corner_px + (0.5 + 0.5j)
    stretch = complex(moments["mu20"] - moments["mu02"], 2 * moments["mu11"])
    spread = moments["mu20"] + moments["mu02"]
    points = contour[:, 0] @ np.array([1, 1j])
    is_round = spread + abs(stretch) < ROUND**2 * (spread - abs(stretch))
    axis = cmath.rect(1, np.radians(cv2.minAreaRect(contour)[2]) if is_round else cmath.phase(stretch) / 2)
    along = points / axis
    sides_mm = sorted((np.ptp(each) + 0.5) * pitch_mm for each in (along.real, along.imag))
    return Outline(centre_px * pitch_mm, 0 if is_round else axis**2, float(sides_mm[1]), float(sides_mm[0]))

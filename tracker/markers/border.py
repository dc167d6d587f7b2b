"""Finding a tag of a known size near a place, where it has no contour: it is faint, or has no rim."""

import cv2
import numpy as np

from tracker.markers.grain import grain_of, nearness
from tracker.markers.patches import Look, square_mm
from tracker.markers.prints import Pose
from tracker.types import Array

PER_CELL = 3
SIDES = 2.3  # of a patch, in tags
SQUARELY = 0.15  # the squareness of its edges
UNEVEN = 1.5  # what the border's own unevenness takes from its merit


def border_near(look: Look, place_mm: complex, size_mm: float, cells: int) -> Pose | None:
    """Return where a ring of cells is most evenly darker than what it holds, and than what is round it."""
    side_px = PER_CELL * cells
    places_mm = square_mm(round(SIDES * side_px), size_mm / side_px)
    grain = grain_of(
        cv2.GaussianBlur(look(place_mm + places_mm), (3, 3), 0.6), nearness(places_mm.shape, side_px / 2.2)
    )
    if grain.both_ways - grain.one_way**2 < SQUARELY:
        return None
    places_mm = place_mm + grain.turn.conjugate() * places_mm  # its x runs backwards
    levels = look(places_mm).astype(np.float32)
    levels -= levels.mean()

    def sums(picture: Array, side: int) -> Array:
        return np.asarray(cv2.boxFilter(picture, -1, (side, side), normalize=False))

    inner_px, outer_px = side_px - 2 * PER_CELL, side_px + 2 * (PER_CELL - 1)
    inner, whole, outer = (sums(levels, each) for each in (inner_px, side_px, outer_px))
    area = side_px**2 - inner_px**2
    ring = (whole - inner) / area
    uneven = np.sqrt(np.maximum((sums(levels**2, side_px) - sums(levels**2, inner_px)) / area - ring**2, 0))
    rim = (outer - whole) / (outer_px**2 - side_px**2) - ring
    merits = 2 * (inner / inner_px**2 - ring) + np.maximum(rim, 0) - UNEVEN * uneven
    reach = slice(outer_px // 2, -(outer_px // 2))
    merits, places_mm = merits[reach, reach], places_mm[reach, reach]
    between_mm = (
        (places_mm[0, 0] - places_mm[1, 1]) / 2 * (side_px % 2 == 0)
    )  # where an even box has its middle
    x, y = cv2.minMaxLoc(merits)[3]
    return Pose(complex(places_mm[y, x] + between_mm), grain.turn.conjugate())

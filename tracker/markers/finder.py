"""Finding the prints near one place, in a rectified patch."""

import functools
from collections.abc import Iterable, Mapping

import cv2
import numpy as np

from tracker.config import Markers
from tracker.data.pictures import Picture
from tracker.markers import squares
from tracker.markers.border import BorderFilter
from tracker.markers.cells import SAMPLES_PER_CELL, redrawn
from tracker.markers.family import PATCH_PX_PER_CELL, Family
from tracker.markers.prints import Pose, Print
from tracker.markers.rectifier import Rectifiers, square_mm
from tracker.markers.template import FINE, SIDE, SPAN, Template
from tracker.types import Array

PATCH_SIDES = 3.2  # of the black square. A patch then holds a whole tag whose paper touches its middle
SIZED = 0.12  # by this share, blur can change the size that a tag seems to have

Reading = tuple[int, complex, complex]  # a tag's number, its centre, and its side as a turn from 1


class Finder:
    """With no `[markers]` it knows no family, and finds only squares."""

    def __init__(self, settings: Markers | None, rectifiers: Rectifiers) -> None:
        self._rectifiers, self._size_mm = rectifiers, settings.size_mm if settings else 0
        self._family = settings and Family(settings.family)
        if self._family:
            self._borders = BorderFilter(self._family.cells, *_patch_px(self._family))

    def tags(
        self, pictures: Mapping[int, Picture], place_mm: complex, t: float, known: Iterable[Print] = ()
    ) -> list[Print]:
        """The likeliest border is read first. Contours find what that misses, such as a wrong size."""
        if not (family := self._family):
            return []
        side_px, size_px = _patch_px(family)
        pitch_mm = self._size_mm / size_px
        patch = self._patch(pictures, place_mm, side_px, pitch_mm)
        for each in known:
            at_px = -(each.guess.centre_mm - place_mm).conjugate() / pitch_mm + side_px / 2 * (1 + 1j)
            centre = round(at_px.real), round(at_px.imag)
            cv2.circle(patch, centre, round(each.size_mm / pitch_mm / 2), 255, cv2.FILLED)
        off_px, axis = self._borders.likeliest(patch)
        found = self._read(family, pictures, Pose(place_mm + off_px * pitch_mm, axis)) or [
            (marker, place_mm + centre_mm, side_mm)
            for marker, centre_mm, side_mm in _decoded(family, patch, pitch_mm)
        ]
        return [self._tag(family, *each, t) for each in found]

    def squares(self, pictures: Mapping[int, Picture], place_mm: complex, t: float) -> list[Print]:
        """Return the dark square here, if it looks printed. Its template is how it looks now."""
        side_px, pitch_mm = squares.SIDE_PX, squares.PITCH_MM
        if (axis := squares.grain(self._patch(pictures, place_mm, side_px, pitch_mm))) is None:
            return []
        centre_px, size_px = squares.upright_square(self._patch(pictures, place_mm, side_px, pitch_mm, axis))
        centre_mm = place_mm + axis * complex(_on_surface(np.array(centre_px), side_px, pitch_mm))
        size_mm = size_px * pitch_mm
        levels = self._rectifiers.joined(pictures, centre_mm + axis * size_mm * squares.PROBES, size_mm)
        if not squares.is_printed(levels):
            return []
        places_mm = centre_mm + axis * square_mm(SIDE * FINE, size_mm * SPAN / SIDE / FINE)
        template = Template.of_picture(self._rectifiers.joined(pictures, places_mm, size_mm), FINE / 2)
        return [Print(None, size_mm, template, Pose(centre_mm, axis), t)]

    def _read(self, family: Family, pictures: Mapping[int, Picture], pose: Pose) -> list[Reading]:
        cell_mm = self._size_mm / family.cells
        places_mm = square_mm((family.cells + 2) * SAMPLES_PER_CELL, cell_mm / SAMPLES_PER_CELL)
        places_mm = pose.centre_mm + pose.axis * places_mm
        picture = redrawn(self._rectifiers.joined(pictures, places_mm, self._size_mm))
        readings = [] if picture is None else _decoded(family, picture, cell_mm / PATCH_PX_PER_CELL)
        return [(marker, pose.centre_mm, pose.axis * side_mm) for marker, _, side_mm in readings]

    def _tag(self, family: Family, marker: int, centre_mm: complex, side_mm: complex, t: float) -> Print:
        size_mm = self._size_mm if abs(abs(side_mm) / self._size_mm - 1) < SIZED else abs(side_mm)
        pose = Pose(centre_mm, side_mm / abs(side_mm))
        return Print(marker, size_mm, _template(family.name, marker), pose, t)

    def _patch(
        self,
        pictures: Mapping[int, Picture],
        place_mm: complex,
        side_px: int,
        pitch_mm: float,
        axis: complex = 1,
    ) -> Array:
        """Its contrast is stretched, since OpenCV's thresholds are in grey levels."""
        places_mm = place_mm + axis * square_mm(side_px, pitch_mm)
        patch = self._rectifiers.joined(pictures, places_mm, side_px * pitch_mm / 3)
        return np.asarray(cv2.normalize(cv2.GaussianBlur(patch, (3, 3), 0.6), patch, 0, 255, cv2.NORM_MINMAX))


@functools.lru_cache(256)
def _template(family: str, marker: int) -> Template:
    return Template.of_pattern(Family(family).pattern(marker))


def _on_surface(points_px: Array, side_px: int, pitch_mm: float) -> Array:
    """From a patch's middle."""
    return np.asarray(-(points_px - (side_px - 1) / 2 * (1 + 1j)).conj() * pitch_mm)


def _patch_px(family: Family) -> tuple[int, int]:
    """Return the side of a patch, and of a tag in it."""
    size_px = family.cells * PATCH_PX_PER_CELL
    return round(PATCH_SIDES * size_px), size_px


def _decoded(family: Family, patch: Array, pitch_mm: float) -> list[Reading]:
    """Places are from the patch's middle. Face down, a tag's top edge runs from right to left."""
    readings = []
    for marker, corners_px in family.decode(patch):
        corners_mm = _on_surface(corners_px, len(patch), pitch_mm)
        side_mm = corners_mm @ [1, -1, -1, 1] / 4 + corners_mm @ [-1, -1, 1, 1] / 4j
        readings.append((marker, complex(corners_mm.mean()), complex(side_mm)))
    return readings

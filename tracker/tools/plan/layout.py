"""Choosing a grid of cameras. Lenses are taken for equidistant, the kind that sees least for its angle."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tracker.calibration.targets import Grid
from tracker.config import Camera
from tracker.simulator.fisheye import Fisheye
from tracker.types import MAX_CAMERAS, Size

BEYOND_MM = 50  # each camera sees this far into its neighbour's part, as `docs/guide.md` asks
RIM_MM = 20  # and this far beyond the surface, for a mount that is a little out, and for tape
FINGER_PX = 4  # across a fingertip. Frames are shrunk to about this anyway
STEEPEST = math.radians(65)  # from the lens's axis. Farther out, little light arrives through a diffuser
# USB 2.0: one stream may have 3 x 1024 bytes of each microframe, and all of them 80 % of the bus.
USB_STREAM_BYTES_S, USB_BUS_BYTES_S = 3 * 1024 * 8000, 48_000_000
DISTANCES = 200  # that are tried, up to the box's depth


class Needs(NamedTuple):
    """What the builder has, and wants."""

    surface_mm: complex
    depth_mm: float  # from a lens to the surface, at most
    size: Size
    lens_degrees: float
    is_diagonal: bool  # or that angle is across the picture's width
    coarsest_mm: float  # that a pixel may be

    @property
    def focal_px(self) -> float:
        across_px = math.hypot(*self.size) if self.is_diagonal else self.size[0]
        return across_px / math.radians(self.lens_degrees)


class Layout(NamedTuple):
    """Cameras that look straight at the surface, each at the middle of what it must see."""

    needs: Needs
    columns: int
    rows: int
    is_turned: bool  # a picture's width runs along the surface's height
    distance_mm: float

    @property
    def cameras(self) -> int:
        return self.columns * self.rows

    @property
    def part_mm(self) -> complex:
        """The rectangle that each must see."""
        whole_mm, counts = self.needs.surface_mm + 2 * RIM_MM * (1 + 1j), (self.columns, self.rows)
        sides = zip((whole_mm.real, whole_mm.imag), counts, strict=True)
        return complex(*((side_mm + 2 * BEYOND_MM * (n - 1)) / n for side_mm, n in sides))

    @property
    def places_mm(self) -> list[complex]:
        """From the surface's top left, row by row."""
        first_mm, step_mm = self.part_mm / 2 - RIM_MM * (1 + 1j), self.part_mm - 2 * BEYOND_MM * (1 + 1j)
        cells = itertools.product(range(self.rows), range(self.columns))
        return [first_mm + complex(column * step_mm.real, row * step_mm.imag) for row, column in cells]

    @property
    def view_mm(self) -> complex:
        """What each does see, between the middles of its picture's sides."""
        angles = (min(side / 2 / self.needs.focal_px, STEEPEST) for side in self.needs.size)
        sides_mm = [2 * self.distance_mm * math.tan(each) for each in angles]
        return complex(*sides_mm[:: -1 if self.is_turned else 1])

    @property
    def overlap_mm(self) -> tuple[float | None, float | None]:
        """Between neighbours across, and between neighbours down."""
        shared_mm = self.view_mm - self.part_mm + 2 * BEYOND_MM * (1 + 1j)
        return shared_mm.real if self.columns > 1 else None, shared_mm.imag if self.rows > 1 else None

    @property
    def pixel_mm(self) -> tuple[float, float]:
        """Its size over a camera, and its longer side in the corner of that camera's part."""
        finest_mm = self.distance_mm / self.needs.focal_px
        return finest_mm, finest_mm * (1 + (abs(self.part_mm) / 2 / self.distance_mm) ** 2)

    @property
    def covers(self) -> bool:
        spare_mm, corner = self.view_mm - self.part_mm, math.atan(abs(self.part_mm) / 2 / self.distance_mm)
        return min(spare_mm.real, spare_mm.imag) >= 0 and corner <= STEEPEST

    @property
    def suffices(self) -> bool:
        return self.covers and self.pixel_mm[1] <= self.needs.coarsest_mm

    @property
    def grid(self) -> Grid:
        """Each camera sees 5 x 5 targets, and shares a line of them with each neighbour."""
        return Grid(4 * self.columns + 1, 4 * self.rows + 1)

    @property
    def usb_buses(self) -> int:
        """A webcam often reserves as much for MJPG as it could use for YUYV."""
        reserved = min(2 * math.prod(self.needs.size) * Camera().fps, USB_STREAM_BYTES_S)
        return math.ceil(self.cameras / (USB_BUS_BYTES_S // reserved))

    def lenses(self) -> list[Fisheye]:
        unit_mm = self.distance_mm * (1j if self.is_turned else 1)
        return [
            Fisheye(self.needs.size, each, unit_mm, self.needs.focal_px, bend=1) for each in self.places_mm
        ]


def best_layout(needs: Needs) -> Layout | None:
    """Return the fewest cameras that suffice, at the distance that makes their worst pixel the finest."""
    good = (each for each in _layouts(needs) if each.suffices)
    return min(good, key=lambda each: (each.cameras, each.pixel_mm[1]), default=None)


def nearest_layout(needs: Needs, columns: int, rows: int) -> Layout | None:
    """Return this grid of cameras, at the distance that makes its worst pixel the finest."""
    good = (each for each in _layouts(needs) if each[1:3] == (columns, rows) and each.covers)
    return min(good, key=lambda each: each.pixel_mm[1], default=None)


def why_none(needs: Needs) -> str:
    if covering := [each.pixel_mm[1] for each in _layouts(needs) if each.covers]:
        factor = math.ceil(10 * min(covering) / needs.coarsest_mm) / 10
        return f"Even {MAX_CAMERAS} cameras have too few pixels. They need {factor} times as many across."
    return f"Even {MAX_CAMERAS} cameras do not cover it. Take a wider lens, or a deeper box."


def _layouts(needs: Needs) -> Iterator[Layout]:
    distances_mm = np.linspace(0, needs.depth_mm, DISTANCES + 1)[1:].tolist()
    for columns in range(1, MAX_CAMERAS + 1):
        for each in itertools.product(range(1, MAX_CAMERAS // columns + 1), (False, True), distances_mm):
            yield Layout(needs, columns, *each)

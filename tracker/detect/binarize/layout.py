"""The sizes that all back ends work with, all derived from the size of a fingertip."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from tracker.types import Array, Size

GREY = 32  # planes count in 1/32 grey level: twice a difference of two differences still fits 16 bits
NEVER = 32767  # a threshold that nothing passes
LANES = 32  # pixels in the widest piece that a kernel takes
MAX_PEAKS = 512  # more than this is noise, not fingers

# In widths of a fingertip.
REACH = 0.66  # just beyond the edge of a large finger
BLUR = 0.2

# Outer, inner and middle weight of a 5-tap blur that sums to 16, by its sigma in pixels.
TAPS = {0.71: (0, 4, 8), 1.0: (1, 4, 6), 1.22: (2, 4, 4), 1.37: (3, 3, 4)}


@dataclass(frozen=True)
class Layout:
    """The shrunken frame is the working picture. The window of it that is searched sits inside a padded
    plane, so no filter needs a case for the edge."""

    frame_size: Size
    shrink: int
    reach: int  # distance of the neighbours that a peak must stand above
    taps: tuple[int, int, int]
    dark: bool
    left: int  # the window
    top: int
    width: int
    height: int

    @classmethod
    def plan(cls, frame_size: Size, shrink: int, finger_px: float, dark: bool = False) -> "Layout":
        """Plan for fingertips that are `finger_px` wide before shrinking."""
        finger_px /= shrink
        sigma = min(TAPS, key=lambda sigma: abs(sigma - BLUR * finger_px))
        reach = min(max(round(REACH * finger_px), 2), 24)
        width, height = (side // shrink for side in frame_size)
        return cls(frame_size, shrink, reach, TAPS[sigma], dark, 0, 0, width, height)

    def around(self, searched: Array) -> "Layout":
        """Narrow the window to these pixels of the working picture, and a border for their surroundings."""
        x, y, width, height = cv2.boundingRect(searched.view(np.uint8))
        left, top = max(x - self.radius, 0), max(y - self.radius, 0)
        right, bottom = min(x + width + self.radius, self.width), min(y + height + self.radius, self.height)
        return replace(self, left=left, top=top, width=right - left, height=bottom - top)

    def padded(self, window: Array, fill: int) -> Array:
        """Return a plane with this in its window."""
        plane = np.full(self.plane_shape + window.shape[2:], fill, window.dtype)
        plane[self.picture] = window
        return plane

    @cached_property
    def blur(self) -> Array:
        """All five taps, with a sum of 1."""
        outer, inner, middle = self.taps
        return np.array([outer, inner, middle, inner, outer], np.float32) / 16

    @cached_property
    def origin(self) -> complex:
        return complex(self.left, self.top)

    @cached_property
    def corner(self) -> complex:
        """Where the padded plane begins, in the working picture."""
        return self.origin - self.margin * (1 + 1j)

    @cached_property
    def window(self) -> tuple[slice, slice]:
        return slice(self.top, self.top + self.height), slice(self.left, self.left + self.width)

    @cached_property
    def diagonal(self) -> int:
        return round(self.reach / math.sqrt(2))

    @cached_property
    def radius(self) -> int:
        """Half the side of a hold, and the spacing of the probes."""
        return 2 * self.reach

    @cached_property
    def margin(self) -> int:
        return self.radius + 3  # two for the blur, one for a vector that starts left of its row

    @cached_property
    def stride(self) -> int:
        return math.ceil((self.width + 2 * self.margin) / LANES) * LANES

    @cached_property
    def plane_shape(self) -> tuple[int, int]:
        return self.height + 2 * self.margin, self.stride

    @cached_property
    def picture(self) -> tuple[slice, slice]:
        return slice(self.margin, self.margin + self.height), slice(self.margin, self.margin + self.width)

    @cached_property
    def probe_shape(self) -> tuple[int, int]:
        return math.ceil(self.height / self.radius), math.ceil(self.width / self.radius)

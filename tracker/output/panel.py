"""The display as a touchscreen reports it: in its natural orientation, and in whole units."""

import cmath
import math
from dataclasses import dataclass
from functools import cached_property

from tracker.config import Rotation, Surface
from tracker.types import Touch

MOST_UNITS = 32767  # a signed 16-bit axis


def unturned(touch: Touch, rotation: Rotation) -> tuple[float, float]:
    """Undo the turn that Android will apply: it takes the panel's natural orientation."""
    x, y = touch.x, touch.y
    for _ in range(rotation // 90):
        x, y = 1 - y, x
    return x, y


@dataclass(frozen=True)
class Panel:
    """A millimetre is a whole number of units, since Linux keeps a device's resolution as one."""

    display: Surface
    rotation: Rotation = 0

    @cached_property
    def size_mm(self) -> tuple[float, float]:
        width, height = self.display.width_mm, self.display.height_mm
        return (height, width) if self.rotation % 180 else (width, height)

    @cached_property
    def per_mm(self) -> int:
        return int(MOST_UNITS // max(self.size_mm))

    @cached_property
    def width(self) -> int:
        return round(self.size_mm[0] * self.per_mm)

    @cached_property
    def height(self) -> int:
        return round(self.size_mm[1] * self.per_mm)

    def place(self, touch: Touch) -> tuple[int, int]:
        x, y = unturned(touch, self.rotation)
        return round(x * self.width), round(y * self.height)

    def angle(self, touch: Touch) -> float:
        """Degrees clockwise from the panel's x axis to the contact's length."""
        return (touch.angle + self.rotation) % 180

    def length(self, mm: float) -> int:
        """It is never 0, which some hosts take for a hovering finger."""
        return min(max(round(mm * self.per_mm), 1), self.width, self.height)

    def box(self, touch: Touch) -> tuple[int, int]:
        """Return the width and height of the upright box around the contact."""
        way, major, minor = cmath.rect(1, math.radians(self.angle(touch))), touch.major_mm, touch.minor_mm
        across, down = (
            math.hypot(major * way.real, minor * way.imag),
            math.hypot(major * way.imag, minor * way.real),
        )
        return self.length(across), self.length(down)

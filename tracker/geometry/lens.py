"""One lens model for everything from a pinhole to a fisheye."""

from typing import TypeVar

from pydantic import Field

from tracker.support.files import Record
from tracker.types import Array

Number = TypeVar("Number", float, Array)


class Lens(Record):
    """A picture point (u, v), taken from the centre, looks along (u, v, 1 + a r² + b r⁴ + c r⁶).

    The focal length is left to the homography that follows. The model runs from pixels to rays,
    the way that tracking needs it, so nothing is ever inverted by iteration.
    """

    centre_px: tuple[float, float] = (0, 0)
    unit_px: float = Field(default=1, gt=0)  # what counts as 1 in u: half the picture's diagonal
    aspect: float = Field(default=1, gt=0)  # height of a pixel over its width
    radial: tuple[float, float, float] = (0, 0, 0)

    def ray(self, x_px: Number, y_px: Number) -> tuple[Number, Number, Number]:
        u = (x_px - self.centre_px[0]) / self.unit_px
        v = (y_px - self.centre_px[1]) * (self.aspect / self.unit_px)
        r2 = u * u + v * v
        a, b, c = self.radial
        return u, v, 1 + r2 * (a + r2 * (b + r2 * c))

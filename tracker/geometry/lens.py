"""One lens model for everything from a pinhole to a fisheye."""

import math
from typing import Any, TypeVar

from pydantic import Field, field_validator

from tracker.support.files import Record
from tracker.types import Array

Number = TypeVar("Number", float, Array)

MOST_WARP_TERMS = 136  # of degree 15. Each is worked out for every pixel


class Lens(Record):
    """A picture point (u, v), taken from the centre, looks along (u, v, 1 + a r² + b r⁴ + c r⁶).

    The focal length is left to the homography that follows. The model runs from pixels to rays,
    the way that tracking needs it, so nothing is ever inverted by iteration.

    A lens file may have more than radial terms. Then a polynomial in u and v, the warp, is added to both.
    """

    centre_px: tuple[float, float] = (0, 0)
    unit_px: float = Field(default=1, gt=0)  # what counts as 1 in u: half the picture's diagonal
    aspect: float = Field(default=1, gt=0)  # height of a pixel over its width
    radial: tuple[float, float, float] = (0, 0, 0)
    # For each of `warp_terms`, what it adds to u and v.
    warp: tuple[tuple[float, float], ...] | None = Field(default=None, max_length=MOST_WARP_TERMS)

    @field_validator("warp")
    @classmethod
    def _is_a_whole_polynomial(cls, warp: tuple[object, ...] | None) -> object:
        if warp and len(warp_terms(0.0, 0.0, _degree(len(warp)))) != len(warp):
            raise ValueError("lacks some of its terms")
        return warp

    def ray(self, x_px: Number, y_px: Number) -> tuple[Number, Number, Number]:
        u = (x_px - self.centre_px[0]) / self.unit_px
        v = (y_px - self.centre_px[1]) * (self.aspect / self.unit_px)
        r2 = u * u + v * v
        a, b, c = self.radial
        for term, (du, dv) in (
            zip(warp_terms(u, v, _degree(len(self.warp))), self.warp, strict=True) if self.warp else ()
        ):
            u, v = u + du * term, v + dv * term
        return u, v, 1 + r2 * (a + r2 * (b + r2 * c))


def warp_terms(u: Number, v: Number, degree: int) -> list[Number]:
    """Return 1, u, v, u², uv, v² and so on."""
    us: list[Any] = [0 * u + 1]
    vs = us.copy()
    for _ in range(degree):
        us.append(us[-1] * u)
        vs.append(vs[-1] * v)
    return [us[total - n] * vs[n] for total in range(degree + 1) for n in range(total + 1)]


def _degree(terms: int) -> int:
    return math.isqrt(2 * terms) - 1

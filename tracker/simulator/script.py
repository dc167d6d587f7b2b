"""What the hands do, in millimetres and seconds."""

import cmath
import math
from collections.abc import Callable
from typing import Literal, Self

from tracker.config import USUAL_TAGS
from tracker.markers.family import Family
from tracker.simulator.tags import PAPER_ALONE, Carrier, Tag

Point = tuple[float, float]
Kind = Literal["finger", "palm", "hover", "tag"]

EMPTY_S = 0.5  # before the first stroke and after the last
PAUSE_S = 0.2  # between one lift and the next press


class Stroke:
    """One contact. Each method adds to the end of its own timeline."""

    def __init__(
        self, script: "Script", kind: Kind, at: Point, start: float, radius_mm: float, strength: float
    ):
        self._script, self.kind, self.radius_mm, self.strength = script, kind, radius_mm, strength
        self.start = self._until = start
        self.end = math.inf
        self._place = complex(*at)
        self._legs: list[tuple[float, float, Callable[[float], complex]]] = []

    def hold(self, seconds: float) -> Self:
        place = self._place
        return self._add(seconds, lambda _: place)

    def slide(self, to: Point, speed_mm_s: float = 300) -> Self:
        """Speed up smoothly to `speed_mm_s`, and slow down to a stop."""
        start, way = self._place, complex(*to) - self._place
        return self._add(abs(way) * math.pi / 2 / speed_mm_s, lambda share: start + way * _eased(share))

    def flick(self, to: Point, speed_mm_s: float) -> Self:
        """Move at full speed from the first instant to the last."""
        start, way = self._place, complex(*to) - self._place
        return self._add(abs(way) / speed_mm_s, lambda share: start + way * share)

    def turn(self, about: Point, degrees: float, seconds: float) -> Self:
        """Go clockwise around a point."""
        centre, arm = complex(*about), self._place - complex(*about)
        return self._add(
            seconds, lambda share: centre + arm * cmath.rect(1, math.radians(degrees) * _eased(share))
        )

    def lift(self) -> None:
        """End this stroke. The next one that is not given a time starts after it."""
        self.end = self._until
        self._script.now = max(self._script.now, self.end + PAUSE_S)

    def position(self, t: float) -> Point:
        place = self._place
        for start, end, path in self._legs:
            if t < end:
                place = path(max(t - start, 0) / (end - start))
                break
        return place.real, place.imag

    def _add(self, seconds: float, path: Callable[[float], complex]) -> Self:
        if seconds > 0:
            self._legs.append((self._until, self._until + seconds, path))
            self._until, self._place = self._until + seconds, path(1)
            self._script.seconds = max(self._script.seconds, self._until + EMPTY_S)
        return self


class TagStroke(Stroke):
    """One printed tag. `turn` turns it about itself too."""

    def __init__(
        self,
        script: "Script",
        marker: int,
        at: Point,
        start: float,
        angle: float,
        family: str,
        size_mm: float,
        carrier: Carrier,
    ):
        super().__init__(script, "tag", at, start, size_mm / 2, 1)
        self.marker, self.family, self.size_mm, self._angle = marker, family, size_mm, angle
        self._carrier = carrier
        self._cells = tuple(map(tuple, Family(family).pattern(marker).tolist()))
        self._turns: list[tuple[float, float, float]] = []  # the start, the seconds and the degrees

    def turn(self, about: Point, degrees: float, seconds: float) -> Self:
        self._turns.append((self._until, seconds, degrees))
        return super().turn(about, degrees, seconds)

    def angle(self, t: float) -> float:
        turned = (
            degrees * _eased(min((t - start) / seconds, 1))
            for start, seconds, degrees in self._turns
            if t > start
        )
        return (self._angle + sum(turned)) % 360

    def exposed(self, t: float, exposure_s: float, paper: float, ink: float) -> Tag:
        early, late = (complex(*self.position(t + side * exposure_s / 2)) for side in (-1, 1))
        return Tag(
            self._cells,
            self.size_mm,
            (early + late) / 2,
            math.radians(self.angle(t)),
            late - early,
            paper,
            ink,
            self._carrier,
        )


class Script:
    """Strokes that are pressed before either lifts happen together."""

    def __init__(self, width_mm: float = 940, height_mm: float = 530) -> None:
        self.width_mm, self.height_mm = width_mm, height_mm
        self.strokes: list[Stroke] = []
        self.now = EMPTY_S  # when the next stroke starts
        self.seconds = 2 * EMPTY_S

    def press(self, at: Point, t: float | None = None, radius_mm: float = 5.5, strength: float = 1) -> Stroke:
        return self._begin("finger", at, t, radius_mm, strength)

    def tap(self, at: Point, t: float | None = None, seconds: float = 0.15) -> None:
        self.press(at, t).hold(seconds).lift()

    def palm(self, at: Point, t: float | None = None, radius_mm: float = 32) -> Stroke:
        """Lay a palm, or any broad object, on the surface."""
        return self._begin("palm", at, t, radius_mm, 0.9)

    def hover(self, at: Point, t: float | None = None) -> Stroke:
        """Hold a hand just above the surface."""
        return self._begin("hover", at, t, 40, 1)

    def tag(
        self,
        marker: int,
        at: Point,
        t: float | None = None,
        angle: float = 0,
        family: str = USUAL_TAGS.family,
        size_mm: float = USUAL_TAGS.size_mm,
        carrier: Carrier = PAPER_ALONE,
    ) -> TagStroke:
        """Lay a printed tag face down."""
        self.strokes.append(
            tag := TagStroke(self, marker, at, self.now if t is None else t, angle, family, size_mm, carrier)
        )
        return tag

    def fingers(self, t: float) -> list[Stroke]:
        return [
            stroke for stroke in self.strokes if stroke.kind == "finger" and stroke.start <= t < stroke.end
        ]

    def _begin(self, kind: Kind, at: Point, t: float | None, radius_mm: float, strength: float) -> Stroke:
        self.strokes.append(Stroke(self, kind, at, self.now if t is None else t, radius_mm, strength))
        return self.strokes[-1]


def _eased(share: float) -> float:
    return (1 - math.cos(math.pi * share)) / 2

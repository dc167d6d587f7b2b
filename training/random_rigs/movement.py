"""Something that presses the surface, and the simplest of them: one finger of somebody else's hand."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tracker.simulator.body import Body, Bone, Pad
from training.random_rigs.random import Random

SPREAD_MM = 30  # a fingertip that has spread this wide is a palm


class Press(NamedTuple):
    """One touch, as it really was."""

    id: int
    finger: int
    start: float
    end: float
    half_axes: tuple[float, float]
    pressure: float
    ramp_s: float  # the skin takes this long to flatten, and to come away
    waves: tuple[tuple[float, float, float], ...]  # of the log of its pressure: size, radians a second, phase
    skid_mm_s: float  # at this speed it wets the surface two thirds as well
    skip: tuple[float, float] = (0, 1e-3)  # when it only grazes: the middle, and half the length

    def firmness(self, t: float) -> float:
        """Nobody presses evenly."""
        return math.exp(sum(size * math.sin(pace * t + phase) for size, pace, phase in self.waves))

    def skipping(self, t: float) -> float:
        """From 0 to 1. A finger that is dragged can skip, and its owner still means one stroke."""
        return max(1 - ((t - self.skip[0]) / self.skip[1]) ** 2, 0)


def random_press(
    random: Random, id_: int, finger: int, span: tuple[float, float], half_axes: tuple[float, float]
) -> Press:
    pressure = random.scale(0.45, 3) if random.happens(0.4) else random.scale(0.7, 1.3)
    unsteady = random.between(0, 1) * random.happens(0.7) * min(span[1] - span[0], 1)
    waves = tuple(
        (unsteady * size, random.scale(slowest, 4 * slowest), random.between(0, math.tau))
        for size, slowest in ((0.4, 1.5), (0.12, 12))
    )
    skid_mm_s = random.scale(300, 3000) if random.happens(0.4) else math.inf
    ramp_s = (
        random.scale(0.002, 0.04) if random.happens(0.75) else (span[1] - span[0]) * random.between(0.03, 0.2)
    )
    return Press(id_, finger, *span, half_axes, pressure, ramp_s, waves, skid_mm_s)


class Movement(ABC):
    """It is in sight from `start` to `end`."""

    kind: str
    start: float
    end: float
    presses: list[Press]

    @abstractmethod
    def body(self, t: float, exposure_s: float) -> Body: ...

    @abstractmethod
    def tip(self, finger: int, t: float) -> complex: ...

    def half_axes(self, press: Press, t: float) -> tuple[float, float]:
        return press.half_axes

    def _pad(self, press: Press, axis: complex, t: float, exposure_s: float) -> Iterator[Pad]:
        early, late = max(t - exposure_s / 2, press.start), min(t + exposure_s / 2, press.end)
        if early < late:
            flat = min((min(t - press.start, press.end - t) + exposure_s / 2) / press.ramp_s, 1)
            start, end = self.tip(press.finger, early), self.tip(press.finger, late)
            firmness, speed = press.firmness(t), abs(end - start) / (late - early)
            wetting = (1 / 3 + 2 / 3 / (1 + speed / press.skid_mm_s)) * (1 - 0.85 * press.skipping(t))
            pressure = press.pressure * firmness * wetting * (late - early) / exposure_s * (0.4 + 0.6 * flat)
            length, width = (each * (0.7 + 0.3 * flat) for each in self.half_axes(press, t))
            length = max(length * firmness**0.5, width)
            touch = press.id if 2 * width < SPREAD_MM else None
            yield Pad((start + end) / 2, axis, length, width, pressure, end - start, touch)


class LoneFinger(Movement):
    """A finger or thumb that comes from above, so that touches meet in ways that one hand does not allow."""

    kind = "lone finger"

    def __init__(self, random: Random, start: float, place: complex, id_: int) -> None:
        width = random.between(7.5, 12) if random.happens(0.25) else random.between(3.6, 7.5)
        size = width * random.between(1, 1.35 if width > 7.5 else 1.8), width
        press = random_press(random, id_, 0, (start, start + random.scale(0.12, 0.8)), size)
        # Skin, a glove and the lamps make one finger several times as bright as the next.
        self._tone = random.scale(0.4, 3) if random.happens(0.5) else 1
        self.presses = [press._replace(pressure=min(max(press.pressure * self._tone, 0.4), 4))]
        self._place, self._axis, self._slope = place, random.direction(), random.scale(0.3, 3)
        self._speed, self._drift = random.scale(200, 900), random.scale(1, 30) * random.direction()
        self.start, self.end = start - 130 / self._speed, self.presses[0].end + 130 / self._speed

    def body(self, t: float, exposure_s: float) -> Body:
        (press,), tip = self.presses, self.tip(0, t)
        gap, reach = self._speed * max(press.start - t, t - press.end, 0), 130 / (1 + self._slope)
        radius = max(press.half_axes[1], 7.5)
        bone = Bone(tip, tip - self._axis * reach, gap, gap + self._slope * reach, radius, self._tone)
        return Body([bone], list(self._pad(press, self._axis, t, exposure_s)), [(tip, gap)])

    def tip(self, finger: int, t: float) -> complex:
        return self._place + self._drift * (t - self.presses[0].start)

    def keeps_clear_of(self, movements: list[Movement]) -> bool:
        """Whether no other pad lies on this one, just before, meanwhile or just after."""
        (ours,) = self.presses
        for t in np.arange(ours.start - 0.08, ours.end + 0.08, 0.03).tolist():
            for movement in movements:
                for pad in movement.body(t, 0.03).pads if movement.start < t < movement.end else ():
                    if abs(pad.centre - self.tip(0, t)) < pad.length + ours.half_axes[0] + 2 + abs(pad.smear):
                        return False
        return True


class LonePalm(Movement):
    """A palm or a fist that rolls on and peels off, so its first and last contacts are a fingertip's size."""

    kind = "lone palm"

    def __init__(self, random: Random, start: float, place: complex) -> None:
        self._place, self._axis, self.presses = place, random.direction(), []
        self._width, self._stretch = random.between(17, 35), random.between(1, 1.7)
        self._ramps_s = random.scale(0.04, 0.6), random.scale(0.04, 0.8)
        self._power, self._pressure = random.between(0.4, 1), random.scale(0.5, 1.4)
        self._rolls = [random.between(0, 0.8) * self._width * random.direction() for _ in range(2)]
        self._down, self._up = start, start + sum(self._ramps_s) + random.scale(0.1, 1)
        self.start, self.end = self._down - 0.2, self._up + 0.2

    def body(self, t: float, exposure_s: float) -> Body:
        shares = (t - self._down) / self._ramps_s[0], (self._up - t) / self._ramps_s[1]
        share, gap = min(max(min(shares), 0), 1), 600 * max(self._down - t, t - self._up, 0)
        reach, height = self._axis * self._width * (self._stretch - 1), gap + 8 * (1 - share)
        flesh = Bone(self._place - reach, self._place + reach, height, height, 1.15 * self._width)
        centre = self._place + (1 - share) * self._rolls[shares[1] < shares[0]]
        width = self._width * share**self._power
        return Body(
            [flesh], [Pad(centre, self._axis, width * self._stretch, width, self._pressure)] * (width > 2), []
        )

    def tip(self, finger: int, t: float) -> complex:
        return self._place

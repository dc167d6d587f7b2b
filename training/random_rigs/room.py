"""Surfaces, and the stray light on them."""

import math

import numpy as np

from tracker.simulator.body import Pad
from tracker.simulator.canvas import Canvas, blurred, step
from tracker.simulator.room import Flicker, Ramp, Reflections, Room, Sun
from tracker.types import Array
from training.random_rigs.random import Random

STRAY_LIGHT = ("lamp", "flicker", "sun", "projector", "smudges", "trails")


class RandomRoom(Room):
    """Each stray light is drawn even if it is not wanted, so that it leaves the rest of the room as it is."""

    def __init__(
        self,
        random: Random,
        canvas: Canvas,
        empty_grey: float,
        tip_grey: float,
        stray: set[str],
        seconds: float,
    ) -> None:
        self._random, self._tip_grey = random, tip_grey
        between, scale = random.between, random.scale
        # 0 where its frame covers the surface.
        self.clear = step(canvas.inside_mm() + between(0, 20), 2) if random.happens(0.6) else canvas.blank(1)
        texture = sum(
            scale(0.005, 0.09) * random.blotches(canvas.shape, size) for size in (scale(1.5, 6), scale(8, 50))
        )
        albedo = ((1 + texture) * (self.clear + scale(0.05, 1.8) * (1 - self.clear))).astype(np.float32)
        reflections = Reflections(_spots(random, canvas), scale(0.003, 0.06) * random.happens(0.4))
        lamp = Ramp(between(0.6, seconds), scale(0.01, 2), between(-0.4 * empty_grey, 45))
        flicker = Flicker(
            between(0.3, 1.5) * random.happens(0.5),
            scale(3, 28),
            random.one_of((100, 120)) + between(-0.3, 0.3),
        )
        sun = Sun(
            Ramp(between(0.3, 0.6 * seconds), scale(0.3, 2), min(scale(0.3, 1.6) * tip_grey, 90)),
            creep_mm_s=between(-1, 1),
            centre=random.place(canvas.size_mm),
            axis=random.direction(),
            period_mm=scale(14, 70),
            shut=between(-0.4, 0.5),
            edge_mm=scale(2, 9),
            length_mm=between(40, 200),
            width_mm=between(30, 130),
        )
        super().__init__(
            canvas,
            empty_grey,
            albedo,
            reflections,
            lamp if "lamp" in stray else None,
            flicker if "flicker" in stray else None,
            sun if "sun" in stray else None,
            self._slide_at if "projector" in stray else None,
        )
        self._slide, self._next_slide = canvas.blank(), 0.0
        self._stray, self._trail, self._drying_s = stray, scale(0.04, 0.3), scale(0.1, 4)
        self._pads: dict[int, Pad] = {}

    def mark(self, pads: list[Pad], step_s: float) -> None:
        """A finger leaves a print where it lifts. On a soft layer, or if it is damp, it leaves a trail."""
        now = {pad.touch: pad for pad in pads if pad.touch is not None}
        if "trails" in self._stray:
            self.dry(math.exp(-step_s / self._drying_s))
        for touch, pad in self._pads.items():
            if touch not in now and "smudges" in self._stray:
                self.smudge(pad._replace(smear=0), self._random.between(0.03, 0.22) * self._tip_grey)
            elif touch in now and "trails" in self._stray:
                grey = self._trail * self._tip_grey * min(pad.pressure, 1)
                self.smudge(pad._replace(smear=pad.centre - now[touch].centre), grey)
        self._pads = now

    def _slide_at(self, t: float) -> Array:
        if t >= self._next_slide:
            self._slide, self._next_slide = self._picture(), t + self._random.scale(0.1, 1.5)
        return self._slide

    def _picture(self) -> Array:
        random, canvas, picture = self._random, self.canvas, self.canvas.blank()
        for _ in range(random.count(2, 9)):
            along, beside = canvas.turned(random.place(canvas.size_mm), 1)
            out = (
                np.maximum(abs(along) / random.scale(0.5, 5), abs(beside))
                if random.happens(0.6)
                else np.hypot(along, beside)
            )
            picture[out < random.scale(3, 70)] = random.between(0, 1)
        return np.asarray(blurred(picture, 1) * self.clear * random.scale(0.02, 0.12) * self._tip_grey)


def _spots(random: Random, canvas: Canvas) -> Array:
    between, scale, spots = random.between, random.scale, canvas.blank()
    for _ in range(random.count(0, 5)):
        along, beside = canvas.turned(random.place(canvas.size_mm), random.direction())
        width = scale(2, 16) if random.happens(0.8) else between(20, 55)  # a lamp, or its whole housing
        stretch = scale(2, 15) if random.happens(0.3) else between(1, 1.4)
        out = (along / width / stretch) ** 2 + (beside / width) ** 2
        spots += scale(8, 160) * np.exp2(-np.minimum(out ** between(1, 2.5), 20))
    return spots

"""The light that no hand causes, in grey levels: the empty surface, dirt, lamps, sun and the projector."""

import math

import numpy as np

from tracker.types import Array
from training.world.body import Pad
from training.world.canvas import Canvas, blurred, step
from training.world.chance import Chance

TROUBLES = ("lamp", "flicker", "sun", "projector", "smudges")


class Room:
    """One surface in one room."""

    def __init__(
        self, chance: Chance, canvas: Canvas, empty: float, finger: float, troubles: set[str], seconds: float
    ) -> None:
        self._chance, self._canvas, self._finger, self._troubles = chance, canvas, finger, troubles
        between, scale = chance.between, chance.scale
        inside = np.minimum(
            np.minimum(canvas.x, canvas.size_mm.real - canvas.x),
            np.minimum(canvas.y, canvas.size_mm.imag - canvas.y),
        )
        self.clear = (
            step(inside + between(0, 20), 2) if chance.happens(0.6) else canvas.blank(1)
        )  # of its frame
        texture = sum(
            scale(0.005, 0.09) * chance.blotches(canvas.shape, size) for size in (scale(1.5, 6), scale(8, 50))
        )
        self._albedo = ((1 + texture) * (self.clear + scale(0.05, 1.8) * (1 - self.clear))).astype(np.float32)
        self._spots, self._prints = canvas.blank(), canvas.blank()
        for _ in range(chance.count(0, 5)):  # reflections of the lamps, streaks, scratches
            along, beside = canvas.turned(chance.place(canvas.size_mm), chance.direction())
            width = scale(2, 16)
            out = (along / width / (scale(2, 15) if chance.happens(0.3) else between(1, 1.4))) ** 2 + (
                beside / width
            ) ** 2
            self._spots += scale(8, 160) * np.exp2(-np.minimum(out ** between(1, 2.5), 20))
        self._empty, self._ripple = empty, scale(0.003, 0.06) * chance.happens(0.4)
        self._lamp = between(0.6, seconds), scale(0.01, 2), between(-0.4 * empty, 45)
        self._flicker = (
            between(0.3, 1.5) * chance.happens(0.5),
            scale(3, 28),
            chance.one_of((100, 120)) + between(-0.3, 0.3),
        )
        self._sun = (
            between(0.3, 0.6 * seconds),
            scale(0.3, 2),
            min(scale(0.3, 1.6) * finger, 90),
            between(-1, 1),
        )
        self._window = canvas.turned(chance.place(canvas.size_mm), chance.direction())
        self._blind = scale(14, 70), between(-0.4, 0.5), scale(2, 9), between(40, 200), between(30, 130)
        self._slide, self._next_slide = canvas.blank(), 0.0

    def light(self, t: float) -> Array:
        level, troubles = self._empty, self._troubles
        if "lamp" in troubles:
            start, ramp_s, grey = self._lamp
            level += grey * min(max((t - start) / ramp_s, 0), 1)
        if "flicker" in troubles:
            start, grey, hertz = self._flicker
            level += (t > start) * grey * (1 + math.sin(math.tau * hertz * t)) / 2
        light = self._albedo * (level + self._sunlight(t) if "sun" in troubles else level)
        light += self._spots * (1 + self._ripple * math.sin(631 * t)) + self._prints
        if "projector" in troubles:
            if t >= self._next_slide:
                self._slide, self._next_slide = self._picture(), t + self._chance.scale(0.1, 1.5)
            light += self._slide
        return np.asarray(light, np.float32)

    def smudge(self, pad: Pad) -> None:
        """Leave a fingerprint."""
        if "smudges" in self._troubles:
            box = self._canvas.around(pad.centre, pad.centre, 2 * pad.length)
            along, beside = self._canvas.turned(pad.centre, pad.axis, box)
            inside = step(1 - np.hypot(along / pad.length, beside / pad.width), 0.5)
            self._prints[box] = np.maximum(
                self._prints[box], self._chance.between(0.03, 0.22) * self._finger * inside
            )

    def _sunlight(self, t: float) -> Array:
        (start, ramp_s, grey, creep), (period, duty, edge, length, width) = self._sun, self._blind
        along, beside = self._window[0] - creep * t, self._window[1]
        slats = step(np.sin(along * (math.tau / period)) - duty, edge * math.tau / period)
        window = step(length - abs(along), edge) * step(width - abs(beside), edge)
        return np.asarray(grey * min(max((t - start) / ramp_s, 0), 1) * slats * window)

    def _picture(self) -> Array:
        chance, canvas, picture = self._chance, self._canvas, self._canvas.blank()
        for _ in range(chance.count(2, 9)):
            along, beside = canvas.turned(chance.place(canvas.size_mm), 1)
            out = (
                np.maximum(abs(along) / chance.scale(0.5, 5), abs(beside))
                if chance.happens(0.6)
                else np.hypot(along, beside)
            )
            picture[out < chance.scale(3, 70)] = chance.between(0, 1)
        return np.asarray(blurred(picture, 1) * self.clear * chance.scale(0.02, 0.12) * self._finger)

"""The light that no hand causes, in grey levels: the empty surface, dirt, lamps, sun and the projector."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from tracker.simulator.body import Pad
from tracker.simulator.canvas import WHOLE, Box, Canvas, step
from tracker.types import Array

UNSEEN_GREY = 0.05  # far below any camera's noise


class Ramp(NamedTuple):
    """A change that is nil until it starts, and then grows to its size."""

    start: float
    seconds: float
    size: float

    def at(self, t: float) -> float:
        return self.size * min(max((t - self.start) / self.seconds, 0), 1)


class Flicker(NamedTuple):
    """A lamp on the mains."""

    start: float
    grey: float
    hertz: float

    def at(self, t: float) -> float:
        return (t > self.start) * self.grey * (1 + math.sin(math.tau * self.hertz * t)) / 2


class Sun(NamedTuple):
    """A window's patch of light, through a blind."""

    grey: Ramp
    creep_mm_s: float
    centre: complex
    axis: complex  # across the slats
    period_mm: float
    shut: float  # from -1, with no slats, to 1
    edge_mm: float
    length_mm: float  # both are halves
    width_mm: float

    def at(self, t: float, canvas: Canvas, box: Box) -> Array:
        along, beside = canvas.turned(self.centre, self.axis, box)
        along, period, edge = along - self.creep_mm_s * t, self.period_mm, self.edge_mm
        slats = step(np.sin(along * (math.tau / period)) - self.shut, edge * math.tau / period)
        window = step(self.length_mm - abs(along), edge) * step(self.width_mm - abs(beside), edge)
        return np.asarray(self.grey.at(t) * slats * window)


@dataclass
class Reflections:
    """Of lamps in the surface, with streaks and scratches."""

    grey: Array
    ripple: float = 0  # as a share of their light
    radians_s: float = 631  # a little over 100 Hz, so that it beats with the frames

    @cached_property
    def box(self) -> Box:
        left, top, width, height = cv2.boundingRect((self.grey > UNSEEN_GREY).view(np.uint8))
        return np.s_[top : top + height, left : left + width]


@dataclass
class Room:
    """One surface in one room. By default its light is steady."""

    canvas: Canvas
    empty_grey: float
    albedo: Array
    reflections: Reflections | None = None
    lamp: Ramp | None = None
    flicker: Flicker | None = None
    sun: Sun | None = None
    projector: Callable[[float], Array] | None = None  # what leaks from it at a time
    _prints: Array | None = field(default=None, init=False)

    def light(self, t: float, box: Box = WHOLE) -> Array:
        level = self.empty_grey
        for lamp in self.lamp, self.flicker:
            level += lamp.at(t) if lamp else 0
        light = self.albedo[box] * (level + self.sun.at(t, self.canvas, box) if self.sun else level)
        marks = 0 if self._prints is None else self._prints[box]
        if spots := self.reflections:
            marks = marks + spots.grey[box] * (1 + spots.ripple * math.sin(spots.radians_s * t))
        light += marks
        if self.projector:
            light += self.projector(t)[box]
        return np.asarray(light, np.float32)

    def changing(self) -> list[Box]:
        """Return where the light may differ from one frame to the next."""
        if self.lamp or self.flicker or self.sun or self.projector or self._prints is not None:
            return [WHOLE]
        return [self.reflections.box] if self.reflections and self.reflections.ripple else []

    def smudge(self, pad: Pad, grey: float) -> None:
        """Leave a fingerprint, or a trail along the pad's smear."""
        if self._prints is None:
            self._prints = self.canvas.blank()
        box = self.canvas.around(pad.centre, pad.centre - pad.smear, 2 * pad.length)
        along, beside = self.canvas.turned(pad.centre, pad.axis, box)
        off, smear = along + 1j * beside, pad.smear / pad.axis + 1e-6
        off -= smear * np.clip((off / smear).real, -1, 0)
        inside = step(1 - np.hypot(off.real / pad.length, off.imag / pad.width), 0.5)
        self._prints[box] = np.maximum(self._prints[box], grey * inside)

    def dry(self, share: float) -> None:
        """Leave this share of every print."""
        if self._prints is not None:
            self._prints *= share

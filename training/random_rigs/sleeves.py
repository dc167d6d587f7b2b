"""A dark sleeve that passes between the cameras and a finger."""

from typing import NamedTuple

import numpy as np

from tracker.simulator.canvas import step
from tracker.types import Array
from training.random_rigs.movement import Movement
from training.random_rigs.random import Random


class Sleeve(NamedTuple):
    """A band across the whole surface. Its middle passes `place` at `t`."""

    t: float
    place: complex
    velocity: complex
    width_mm: float
    edge_mm: float
    passes: float  # this share of the light

    def depth_mm(self, places_mm: Array | complex, t: float) -> Array:
        """Return how far inside the band these places are."""
        off = places_mm - self.place - self.velocity * (t - self.t)
        return np.asarray(self.width_mm / 2 - abs(np.asarray(off / self.velocity).real) * abs(self.velocity))

    def over(self, frame: Array, places_mm: Array, t: float) -> Array:
        shade = 1 - (1 - self.passes) * step(self.depth_mm(places_mm, t), self.edge_mm)
        return np.asarray(frame * shade + 0.5, np.uint8)


def random_sleeves(random: Random, movements: list[Movement]) -> list[Sleeve]:
    """Each hand that stays down for long gets one."""
    sleeves = []
    for movement in movements:
        if presses := [each for each in movement.presses if each.end - each.start > 0.75 and each.start > 0]:
            press, width_mm = random.one_of(presses), random.between(40, 100)
            t = random.between(press.start + 0.3, press.end - 0.3)
            velocity = width_mm / random.scale(0.06, 0.25) * random.direction()
            place, edge_mm = movement.tip(press.finger, t), random.scale(1, 15)
            sleeves.append(Sleeve(t, place, velocity, width_mm, edge_mm, random.scale(0.04, 0.25)))
    return sleeves

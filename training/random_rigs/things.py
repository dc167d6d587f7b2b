"""Cups, coasters, cards, phones, pens and printed markers."""

import numpy as np

from tracker.simulator.canvas import Canvas, step
from tracker.simulator.things import Thing
from tracker.types import Array
from training.random_rigs.random import Random

KINDS = ("cup", "cup", "disc", "oval", "card", "card", "phone", "pen", "marker")


def random_thing(random: Random, canvas: Canvas, start: float, end: float, place: complex) -> Thing:
    landing_s = random.scale(0.02, 0.2)
    velocity = random.scale(5, 120) * random.direction() * random.happens(0.4)
    along, beside = canvas.turned(place, random.direction())
    outline, pattern = _shape(random, random.one_of(KINDS), along, beside)
    outline = outline.astype(np.float32)
    uneven = 1 + random.scale(0.02, 0.3) * random.blotches(canvas.shape, random.scale(12, 60))
    tilt = 1 + random.between(0, 0.012) * along
    face = (random.scale(0.3, 2.2) * pattern * np.maximum(uneven * tilt, 0.1)).astype(np.float32)
    coupling = random.between(0, 1) * random.happens(0.7)  # few things wet the surface as skin does
    return Thing(outline, face * outline, start, end, landing_s, velocity, coupling)


def _shape(random: Random, kind: str, along: Array, beside: Array) -> tuple[Array, Array]:
    between, edge = random.between, random.scale(1.5, 5)
    plain, radius = np.ones_like(along), np.hypot(along, beside)
    if kind == "cup":  # a foot that touches, a bottom and a flaring wall that do not
        foot, rim, wall = between(19, 45), between(2, 9), between(0, 14)
        ring = step(rim / 2 - abs(radius - foot), edge)
        return step(foot + rim / 2 + wall - radius, edge + wall), np.maximum(ring, between(0, 0.75))
    if kind == "disc":
        return step(between(19, 50) - radius, edge), plain
    if kind == "oval":  # a forearm, the side of a fist
        width = between(17, 35)
        return step(width - np.hypot(along / between(1.1, 2.2), beside), random.scale(3, 12)), plain
    length, width, corner = {
        "card": (between(30, 100), between(20, 60), between(0, 4)),
        "phone": (between(55, 80), between(28, 40), between(5, 13)),
        "pen": (between(45, 80), between(3, 7), 3),
        "marker": (between(22, 45), between(22, 45), between(0, 8)),
    }[kind]
    beyond = np.hypot(
        *(np.maximum(abs(axis) - half + corner, 0) for axis, half in ((along, length), (beside, width)))
    )
    outline = step(corner + edge / 2 - beyond, edge)
    if kind == "pen" or random.happens(0.4 * (kind != "marker")):
        return outline, plain
    ink = step(random.blotches(along.shape, random.scale(2.5, 14)) - between(-0.3, 1.2), 0.3)
    margin = step(np.minimum(length - abs(along), width - abs(beside)) - between(0, 9), edge)
    return outline, 1 - between(0.15, 0.9) * ink * margin

"""Anybody's hand. Adult sizes are from hand anthropometry, rounded."""

import cmath
import math

from tracker.simulator.hand import HEEL_DOWN, Hand, Posture
from training.random_rigs.random import Random

KNUCKLES = (-52 - 30j, -3 - 21j, 0j, -4 + 19j, -13 + 36j)
SPLAY = (-0.85, -0.2, 0, 0.18, 0.45)  # radians, in a relaxed hand
LENGTHS = (68, 86, 95, 89, 72)
RADII = (10, 8.3, 8.5, 7.9, 7)


def random_hand(random: Random, posture: Posture) -> Hand:
    between = random.between
    size = between(0.68, 1.15)  # from a child of six
    side, spread = random.one_of((-1, 1)), between(0.05, 1.7)
    pitch = between(0.02, 0.16) if posture == "flat" else random.scale(0.2, 1.25)
    knuckles = [size * complex(each.real, side * each.imag) for each in KNUCKLES]
    palm_height = size * 88 * math.sin(0.8 * pitch) * (posture != "flat")
    return Hand(
        posture,
        size,
        side,
        pitch,
        knuckles,
        radii=[size * each * between(0.92, 1.1) for each in RADII],
        tips=[
            knuckle
            + cmath.rect(
                size * length * math.cos(0.8 * pitch),
                side * (splay * (spread if n else 1) + between(-0.06, 0.06)),
            )
            for n, (knuckle, length, splay) in enumerate(zip(knuckles, LENGTHS, SPLAY, strict=True))
        ],
        curled=[posture in ("pointing", "writing") and n != 1 and random.happens(0.85) for n in range(5)],
        curl_heights=[between(0.3, 0.9) * palm_height + 7 for _ in range(5)],
        palm_height=palm_height,
        arch=between(0, 7) if posture == "flat" else between(-3, 8),
        wrist_height=0 if posture in HEEL_DOWN else max(palm_height * between(0.3, 1.4), 8),
        arm=(cmath.rect(260, math.pi + between(-0.5, 0.5)), between(0, 160)),
        sleeve=random.scale(0.25, 2) if random.happens(0.5) else 1.0,
        cuff=between(0.05, 0.5),
        palm_albedo=between(0.8, 1.5),
        mounds=[between(0.3, 1.2) * random.happens(0.7) for _ in range(20)],
    )


def random_pad_size(random: Random, hand: Hand, finger: int) -> tuple[float, float]:
    """Draw the half-axes of one press."""
    if finger == 0 and random.happens(0.6):
        return (width := random.between(7, 12)) * random.between(1.1, 1.35), width
    width = max(hand.radii[finger] * random.between(0.5, 1), 3.4)
    return width * (1 + random.between(0, 0.95) * math.cos(hand.pitch) ** 2), width

"""Anybody's hand. Adult sizes are from hand anthropometry, rounded."""

import cmath
import math

from tracker.simulator.hand import HEEL_DOWN, Hand, Posture
from training.random_rigs.random import Random

KNUCKLES = (-52 - 30j, -3 - 21j, 0j, -4 + 19j, -13 + 36j)
SPLAY = (-0.85, -0.2, 0, 0.18, 0.45)  # radians, in a relaxed hand
LENGTHS = (68, 86, 95, 89, 72)
RADII = (11, 8.3, 8.5, 7.9, 7)
LAYOUTS = ("closed", "closed", "splayed", "gathered")
GATHERED = (-2.5, -1.1, -0.15, 0.8, 1.75)  # radians around their middle


def random_hand(random: Random, posture: Posture) -> Hand:
    between = random.between
    size = between(0.68, 1.15)  # from a child of six
    side, spread = random.one_of((-1, 1)), between(0.05, 1.7)
    pitch = between(0.02, 0.16) if posture == "flat" else random.scale(0.16, 1.25)
    knuckles = [size * complex(each.real, side * each.imag) for each in KNUCKLES]
    palm_height = size * 88 * math.sin(0.8 * pitch) * (posture != "flat")
    uneven, slim = random.scale(1.01, 1.15), between(0.85, 1.03)
    return Hand(
        posture,
        size,
        side,
        pitch,
        knuckles,
        radii=[size * each * slim * between(0.92, 1.1) for each in RADII],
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
        steepness=[
            between(0.1 * bool(n), 1) ** (1 if n else 2) if random.happens(0.35 if n else 0.75) else 1
            for n in range(5)
        ],
        noses=[between(0, 7 if n else 17) * math.cos(pitch) * random.happens(0.6) for n in range(5)],
        tones=[random.scale(1 / uneven, uneven) for _ in range(15)],
        wrist_height=0 if posture in HEEL_DOWN else max(palm_height * between(0.3, 1.4), 8),
        arm=(cmath.rect(260, math.pi + between(-0.5, 0.5)), between(0, 160)),
        sleeve=random.scale(0.25, 2) if random.happens(0.5) else 1.0,
        cuff=between(0.05, 0.5),
        palm_albedo=between(0.8, 1.6),
        web=between(9, 19),
        mounds=[between(0.3, 1.2) * random.happens(0.7) for _ in range(20)],
    )


def other_tips(random: Random, hand: Hand) -> list[complex]:
    """Where the fingertips slide to: side by side, splayed, clawed, or gathered as to pick something up."""
    between, side, layout = random.between, hand.side, random.one_of(LAYOUTS)
    lengths = [abs(tip - knuckle) for tip, knuckle in zip(hand.tips, hand.knuckles, strict=True)]
    if layout == "gathered":
        reach, middle = hand.size * between(19, 30), hand.size * complex(between(5, 30), -8 * side)
        return [middle + cmath.rect(reach, side * turn) for turn in GATHERED]
    spread, curl = (between(-0.1, 0.1) if layout == "closed" else between(0.6, 1.9)), between(0.6, 1)
    splays = [
        -between(0.12, 0.3) if layout == "closed" else -between(0.7, 1.5),
        *(spread * each for each in SPLAY[1:]),
    ]
    return [
        knuckle + cmath.rect(length * (curl * between(0.85, 1.1) if n else 1), side * splay)
        for n, (knuckle, length, splay) in enumerate(zip(hand.knuckles, lengths, splays, strict=True))
    ]


def random_pad_size(random: Random, hand: Hand, finger: int) -> tuple[float, float]:
    """Draw the half-axes of one press."""
    if finger == 0 and hand.steepness[0] < 0.3:  # it lies on its side, as far as its joint
        return random.between(11, 24), random.between(5.5, 10.5)
    if finger == 0 and random.happens(0.5):
        return (width := random.between(7, 12)) * random.between(1.1, 1.7), width
    width = max(hand.radii[finger] * random.between(0.5, 1), 3.4)
    return width * (1 + random.between(0, 0.95) * math.cos(hand.pitch) ** 2), width

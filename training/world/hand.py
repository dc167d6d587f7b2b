"""A hand in three dimensions, with its arm. Adult sizes are from hand anthropometry, rounded."""

import cmath
import math
from typing import Literal

from training.world.body import Body, Bone, Pad
from training.world.chance import Chance

Posture = Literal["spread", "pointing", "flat", "writing"]

# The thumb first. The middle finger's knuckle is the origin, and the hand points along x.
KNUCKLES = (-52 - 30j, -3 - 21j, 0j, -4 + 19j, -13 + 36j)
SPLAY = (-0.85, -0.2, 0, 0.18, 0.45)  # radians, in a relaxed hand
LENGTHS = (68, 86, 95, 89, 72)
RADII = (10, 8.3, 8.5, 7.9, 7)
JOINTS = (0.22, 0.52)  # the way from a fingertip to its knuckle
NEAR_MM = 4


class Hand:
    """One person's hand in one posture."""

    def __init__(self, chance: Chance, posture: Posture) -> None:
        self.posture, between = posture, chance.between
        self.size = size = between(0.68, 1.15)  # from a child of six
        side, spread = chance.one_of((-1, 1)), between(0.05, 1.7)
        self._pitch = between(0.02, 0.16) if posture == "flat" else chance.scale(0.2, 1.25)
        self._knuckles = [size * complex(each.real, side * each.imag) for each in KNUCKLES]
        self._radii = [size * each * between(0.92, 1.1) for each in RADII]
        self._palm_height = size * 88 * math.sin(0.8 * self._pitch) * (posture != "flat")
        self.tips = [
            knuckle
            + cmath.rect(
                size * length * math.cos(0.8 * self._pitch),
                side * (splay * (spread if n else 1) + between(-0.06, 0.06)),
            )
            for n, (knuckle, length, splay) in enumerate(zip(self._knuckles, LENGTHS, SPLAY, strict=True))
        ]
        self.curled = [
            posture in ("pointing", "writing") and n != 1 and chance.happens(0.85) for n in range(5)
        ]
        self._curl_heights = [between(0.3, 0.9) * self._palm_height + 7 for _ in range(5)]
        self._arch = between(0, 7) if posture == "flat" else between(-3, 8)
        self._heel_down = posture in ("flat", "writing")
        self._wrist_height = 0 if self._heel_down else max(self._palm_height * between(0.3, 1.4), 8)
        self._arm = cmath.rect(260, math.pi + between(-0.5, 0.5)), between(0, 160)
        self._sleeve, self._cuff = chance.scale(0.25, 2) if chance.happens(0.5) else 1.0, between(0.05, 0.5)
        self._palm_albedo, self._side = between(0.8, 1.5), side
        self._mounds = [between(0.3, 1.2) * chance.happens(0.7) for _ in range(20)]

    def pad_size(self, chance: Chance, finger: int) -> tuple[float, float]:
        """Draw the half-axes of one press."""
        if finger == 0 and chance.happens(0.6):
            return (width := chance.between(7, 12)) * chance.between(1.1, 1.35), width
        width = max(self._radii[finger] * chance.between(0.5, 1), 3.4)
        return width * (1 + chance.between(0, 0.95) * math.cos(self._pitch) ** 2), width

    def axis(self, finger: int, tip: complex) -> complex:
        way = tip - self._knuckles[finger]
        return way / abs(way)

    def pose(
        self, origin: complex, heading: complex, tips: list[complex], gaps: list[float], lift: float
    ) -> Body:
        """Lay the hand out. `tips` are in its own frame, `gaps` are heights, and `lift` raises the rest."""
        body = Body([], [], [])
        for finger in range(5):
            self._finger(body, finger, tips[finger], gaps[finger], lift)
        self._palm(body, lift)
        return Body(
            [
                bone._replace(start=origin + heading * bone.start, end=origin + heading * bone.end)
                for bone in body.bones
            ],
            [
                pad._replace(centre=origin + heading * pad.centre, axis=heading * pad.axis)
                for pad in body.pads
            ],
            [origin + heading * point for point in body.near],
        )

    def _finger(self, body: Body, finger: int, tip: complex, gap: float, lift: float) -> None:
        knuckle, radius = self._knuckles[finger], self._radii[finger]
        top, axis = self._palm_height * (1 if finger else 0.7) + lift, self.axis(finger, tip)
        if self.curled[finger]:
            low, fold = self._curl_heights[finger] + lift, knuckle + axis * 26 * self.size
            body.bones.append(Bone(knuckle, fold, top, low + 4, radius * 1.1))
            body.bones.append(Bone(fold, knuckle - axis * 8, low + 4, low, radius))
            return
        points = [tip + share * (knuckle - tip) for share in (0, *JOINTS, 1)]
        heights = [
            gap + share * (top - gap) + self._arch * bow
            for share, bow in ((0, 0), (0.27, 0.6), (0.62, 1), (1, 0))
        ]
        for n in range(3):
            low, high = (max(height, min(gap, 1)) for height in heights[n : n + 2])
            body.bones.append(Bone(points[n], points[n + 1], low, high, radius * (0.95 + 0.08 * n)))
            if n and self.posture == "flat" and low + high < 7 and (mound := self._mounds[2 * finger + n]):
                body.pads.append(
                    Pad(
                        (points[n] + points[n + 1]) / 2,
                        axis,
                        0.5 * abs(points[n] - points[n + 1]),
                        radius * 0.7,
                        0.7 * mound,
                    )
                )
        if gap < NEAR_MM:
            body.near.append(tip)

    def _palm(self, body: Body, lift: float) -> None:
        size, high, low = self.size, self._palm_height + lift + 1, self._wrist_height + lift
        wrist = size * complex(-88, self._side * 4)
        for n, beside in ((0, -14), (1, -12), (2, 0), (4, 16)):
            heel, hollow = wrist + size * complex(10, self._side * beside), 5 * (n in (1, 2))
            start = self._knuckles[n] * 0.85 - 9 * size
            body.bones.append(
                Bone(
                    start, heel, high * (1 if n else 0.7) + hollow, low + hollow, 18 * size, self._palm_albedo
                )
            )
        arm, rise = self._arm
        cuff, at_cuff = wrist + arm * self._cuff, low + 5 + rise * self._cuff
        body.bones.append(Bone(wrist, cuff, low + 5, at_cuff, 27 * size, self._palm_albedo))
        body.bones.append(Bone(cuff, wrist + arm, at_cuff, low + 5 + rise, 36 * size, self._sleeve))
        if not self._heel_down or lift > 1.5:
            return
        mounds = [(-62 + 24j, 30, 15), (-68 - 14j, 22, 15), (-79 + 6j, 15, 24)]
        if self.posture == "flat":
            mounds += [(-14 - 16j, 10, 12), (-11 + 6j, 9, 16), (-21 + 28j, 13, 12)]
        for (centre, length, width), pressure in zip(mounds, self._mounds[12:], strict=False):
            place = size * complex(centre.real, self._side * centre.imag)
            body.pads.append(Pad(place, 1, size * length, size * width, pressure * (1 - lift / 1.5)))

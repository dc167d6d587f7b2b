"""A hand in three dimensions, with its arm."""

from typing import Literal, NamedTuple

from tracker.simulator.body import Body, Bone, Pad

Posture = Literal["spread", "pointing", "flat", "writing", "leaning"]

HEEL_DOWN = ("flat", "writing", "leaning")
JOINTS = (0.22, 0.52)  # the way from a fingertip to its knuckle


class Hand(NamedTuple):
    """One person's hand in one posture. Lists start with the thumb.

    The middle finger's knuckle is the origin, and the hand points along x.
    """

    posture: Posture
    size: float  # against an adult's
    side: int  # 1 or -1, for left and right
    pitch: float  # of the fingers against the surface, in radians
    knuckles: list[complex]
    tips: list[complex]
    radii: list[float]
    curled: list[bool]
    curl_heights: list[float]
    palm_height: float
    wrist_height: float
    arch: float  # how far a finger bows upwards
    steepness: list[float]  # of each finger's last bone, against the rest. At 0 it lies along the surface
    noses: list[float]  # how far each finger's end curves up and away, beyond the middle of its pad
    tones: list[float]  # the albedo of each finger bone
    arm: tuple[complex, float]  # from the wrist to the elbow, and how far that rises
    sleeve: float  # its albedo
    cuff: float  # the way from the wrist to the elbow
    palm_albedo: float
    web: float  # the radius of the flesh between the thumb and the first finger
    mounds: list[float]  # the pressure of each finger bone and each part of the palm, if it lies flat

    def axis(self, finger: int, tip: complex) -> complex:
        way = tip - self.knuckles[finger]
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
            [(origin + heading * point, gap) for point, gap in body.tips],
        )

    def _finger(self, body: Body, finger: int, tip: complex, gap: float, lift: float) -> None:
        knuckle, radius = self.knuckles[finger], self.radii[finger]
        top, axis = self.palm_height * (1 if finger else 0.7) + lift, self.axis(finger, tip)
        if self.curled[finger]:
            low, fold = self.curl_heights[finger] + lift, knuckle + axis * 26 * self.size
            body.bones.append(Bone(knuckle, fold, top, low + 4, radius * 1.1))
            body.bones.append(Bone(fold, knuckle - axis * 8, low + 4, low, radius))
            return
        points = [tip + share * (knuckle - tip) for share in (0, *JOINTS, 1)]
        heights = [
            gap + (share * (top - gap) + self.arch * bow) * steepness
            for share, bow, steepness in (
                (0, 0, 1),
                (0.27, 0.6, self.steepness[finger]),
                (0.62, 1, 1),
                (1, 0, 1),
            )
        ]
        for n in range(3):
            low, high = (max(height, min(gap, 1)) for height in heights[n : n + 2])
            tone = self.tones[3 * finger + n]
            body.bones.append(Bone(points[n], points[n + 1], low, high, radius * (0.95 + 0.08 * n), tone))
            if n and self.posture == "flat" and low + high < 7 and (mound := self.mounds[2 * finger + n]):
                body.pads.append(
                    Pad(
                        (points[n] + points[n + 1]) / 2,
                        axis,
                        0.5 * abs(points[n] - points[n + 1]),
                        radius * 0.7,
                        0.7 * mound,
                    )
                )
        if not finger:  # the web of the thumb, and the muscle behind it
            web = self.knuckles[1] - 22 * self.size
            body.bones.append(
                Bone(points[2], web, heights[2] + 3, top + 4, self.web * self.size, self.palm_albedo)
            )
        if nose := self.noses[finger]:
            tone = self.tones[3 * finger]
            body.bones.append(
                Bone(tip, tip + axis * nose, gap, gap + min(0.7 * nose, 5), 0.85 * radius, tone)
            )
        body.tips.append((tip, gap))

    def _palm(self, body: Body, lift: float) -> None:
        size, high, low = self.size, self.palm_height + lift + 1, self.wrist_height + lift
        wrist = size * complex(-88, self.side * 4)
        for n, beside in ((0, -14), (1, -12), (2, 0), (4, 16)):
            heel, hollow = wrist + size * complex(10, self.side * beside), 5 * (n in (1, 2))
            start = self.knuckles[n] * 0.85 - 9 * size
            body.bones.append(
                Bone(
                    start, heel, high * (1 if n else 0.7) + hollow, low + hollow, 18 * size, self.palm_albedo
                )
            )
        arm, rise = self.arm
        cuff, at_cuff = wrist + arm * self.cuff, low + 5 + rise * self.cuff
        body.bones.append(Bone(wrist, cuff, low + 5, at_cuff, 27 * size, self.palm_albedo))
        body.bones.append(Bone(cuff, wrist + arm, at_cuff, low + 5 + rise, 36 * size, self.sleeve))
        if self.posture not in HEEL_DOWN or lift > 1.5:
            return
        mounds = [(-62 + 24j, 30, 15), (-68 - 14j, 22, 15), (-79 + 6j, 15, 24)]
        if self.posture == "flat":
            mounds += [(-14 - 16j, 10, 12), (-11 + 6j, 9, 16), (-21 + 28j, 13, 12)]
        for (centre, length, width), pressure in zip(mounds, self.mounds[12:], strict=False):
            place = size * complex(centre.real, self.side * centre.imag)
            body.pads.append(Pad(place, 1, size * length, size * width, pressure * (1 - lift / 1.5)))

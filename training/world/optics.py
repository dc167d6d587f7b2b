"""How hands and things show on the surface, in each way of lighting it.

Light is counted against that of a usual fingertip. What is above the surface fades and blurs with its height.
"""

from typing import Literal, NamedTuple

import cv2
import numpy as np

from tracker.types import Array
from training.world.body import Body, Bone, Pad
from training.world.canvas import PITCH_MM, Canvas, blurred
from training.world.chance import Chance
from training.world.things import Thing

Lighting = Literal["ftir", "rear diffuse", "front diffuse", "laser"]

LAYERS_MM = np.array([0, 3, 8, 17, 34, 66, 130])  # heights that are blurred apart; the last is out of sight
HEIGHTS_MM = np.linspace(0, 1, 256) ** 2 * LAYERS_MM[-1]  # a height is kept in a byte


class Diffuser(NamedTuple):
    """One rig's optics."""

    contact: float  # light from skin that is pressed flat
    body: float  # light from skin that is just above the surface
    fade_mm: float  # the height at which that is down to a quarter
    blur_per_mm: float
    haze_mm: float  # the blur of all that is not pressed flat, as over a thick diffuser or an air gap
    shadow: float  # room light that a hand keeps out
    edge: float  # how sharply a pad ends: 1 is a Gaussian
    dome: float  # how much dimmer a pad is at its rim
    side: complex  # a laser lights a finger from one side


def random_diffuser(chance: Chance, lighting: Lighting) -> Diffuser:
    between, scale = chance.between, chance.scale
    edge, dome = scale(1.3, 4), between(0, 0.45) * chance.happens(0.7)
    haze = scale(2, 24) * chance.happens(0.3)
    if lighting == "ftir":
        leak = scale(0.04, 0.38) * chance.happens(0.7)
        shadow = scale(0.02, 0.4) * chance.happens(0.3)
        return Diffuser(1 - leak, leak, scale(40, 900), scale(0.05, 0.8), haze, shadow, edge, dome, 0)
    if lighting == "laser":
        side = between(0, 0.6) * chance.direction()
        return Diffuser(0.75, between(0.05, 0.4), scale(3, 10), scale(0.05, 0.5), 0, 0, edge, dome, side)
    contact = between(0.3, 0.8) if haze else scale(0.04, 0.75)
    fade_mm = scale(25, 700)
    shadow = scale(0.05, 0.6) * chance.happens(0.3 * (lighting == "rear diffuse"))
    return Diffuser(
        contact, (1 - contact / 2) * (1 + haze / 20), fade_mm, scale(0.45, 1.4), haze, shadow, edge, dome, 0
    )


class Optics:
    """Draws the light that a body adds to the canvas."""

    def __init__(self, canvas: Canvas, diffuser: Diffuser, skin: Array) -> None:
        self._canvas, self.diffuser, self._skin = canvas, diffuser, skin
        shares = [np.interp(HEIGHTS_MM, LAYERS_MM, row) for row in np.eye(len(LAYERS_MM))[:-1]]
        self._layers = (np.array(shares) * self._faded(HEIGHTS_MM) * diffuser.body).astype(np.float32)
        self._sigmas_mm = np.minimum(np.hypot(LAYERS_MM[:-1] * diffuser.blur_per_mm, diffuser.haze_mm), 26)

    def light(self, body: Body, things: list[Thing], t: float) -> Array:
        diffuser = self.diffuser
        light = (
            self._above(body.bones)
            if body.bones and (diffuser.body or diffuser.shadow)
            else self._canvas.blank()
        )
        pressed = self._canvas.blank()
        for pad in body.pads:
            self._press(pad, pressed)
        light += pressed * self._skin
        for thing in things:
            face, outline, height = thing.look(t, diffuser.blur_per_mm)
            gain = diffuser.body * self._faded(height) + diffuser.contact * thing.coupling * (height == 0)
            light += face * np.float32(gain) - outline * np.float32(diffuser.shadow * (1 - height / 60))
        return light

    def _faded(self, height_mm: Array | float) -> Array:
        return np.asarray(1 / (1 + height_mm / self.diffuser.fade_mm) ** 2)

    def _above(self, bones: list[Bone]) -> Array:
        heights, albedo = self._canvas.blank(LAYERS_MM[-1]), self._canvas.blank(1)
        for bone in bones:
            self._lower(bone, heights, albedo)
        codes = cv2.convertScaleAbs(cv2.sqrt(np.maximum(heights, 0) / np.float32(LAYERS_MM[-1])), alpha=255)
        albedo *= self._skin
        light, half = self._canvas.blank(), (heights.shape[1] // 2, heights.shape[0] // 2)
        coarse = np.zeros(half[::-1], np.float32)
        for weights, sigma_mm in zip(self._layers, self._sigmas_mm, strict=True):
            layer = cv2.LUT(codes, weights) * albedo
            if sigma_mm < 2 * PITCH_MM:
                light += blurred(layer, sigma_mm)
            else:
                coarse += blurred(
                    cv2.resize(layer, half, interpolation=cv2.INTER_AREA), sigma_mm, 2 * PITCH_MM
                )
        if self.diffuser.shadow:
            hidden = cv2.resize(1 - heights / np.float32(LAYERS_MM[-1]), half, interpolation=cv2.INTER_AREA)
            coarse -= self.diffuser.shadow * blurred(hidden, 3 + self._sigmas_mm[3], 2 * PITCH_MM)
        return np.asarray(light + cv2.resize(coarse, heights.shape[::-1]))

    def _lower(self, bone: Bone, heights: Array, albedo: Array) -> None:
        box, way = self._canvas.around(bone.start, bone.end, bone.radius), bone.end - bone.start + 1e-3
        along, beside = self._canvas.turned(bone.start, way / abs(way), box)
        within = np.minimum(np.maximum(along, 0), abs(way))
        inside = 1 - ((along - within) ** 2 + beside**2) / bone.radius**2
        bulge = min(bone.radius, 11) * (1 - np.sqrt(np.maximum(inside, 0)))
        under = within * ((bone.end_height - bone.start_height) / abs(way)) + bone.start_height + bulge
        lowest = (inside > 0) & (under < heights[box])
        np.copyto(heights[box], under, where=lowest, casting="same_kind")
        np.copyto(albedo[box], bone.albedo, where=lowest)

    def _press(self, pad: Pad, pressed: Array) -> None:
        diffuser, moments = self.diffuser, 1 + int(abs(pad.smear) / 3)
        edge = (
            diffuser.edge * max(pad.width / 7, 1) ** 0.5
        )  # a rim is about as wide on a large pad as on a small
        reach = max(pad.length, pad.width) * 7 ** (0.5 / edge)
        box = self._canvas.around(pad.centre - pad.smear / 2, pad.centre + pad.smear / 2, reach)
        side, light = diffuser.side / pad.axis, np.float32(0)
        for n in range(moments):
            along, beside = self._canvas.turned(
                pad.centre + pad.smear * ((n + 0.5) / moments - 0.5), pad.axis, box
            )
            along, beside = along / pad.length, beside / pad.width
            out = np.minimum(along**2 + beside**2, 4)
            lit = (
                1
                - diffuser.dome * np.minimum(out, 1)
                + np.clip(along * side.real + beside * side.imag, -0.5, 0.5)
            )
            light = light + np.exp2(-np.minimum(out**edge, 20)) * lit
        light = light * (diffuser.contact * pad.pressure / moments)
        pressed[box] = (pressed[box] ** 2 + light**2) ** 0.5 if pad.touch is None else pressed[box] + light

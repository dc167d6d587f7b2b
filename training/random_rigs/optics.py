"""Ways of lighting a surface."""

import math
from typing import Literal

from tracker.simulator.optics import Diffuser
from training.random_rigs.random import Random

Lighting = Literal["ftir", "rear diffuse", "front diffuse", "laser"]

THIN_SHARE = 0.55  # of diffusers, such as paper


def random_diffuser(random: Random, lighting: Lighting) -> Diffuser:
    between, scale = random.between, random.scale
    edge, dome = scale(1.3, 4), between(0, 0.45) * random.happens(0.7)
    haze = scale(2, 24) * random.happens(0.3)
    if lighting == "ftir":
        leak = scale(0.04, 0.38) * random.happens(0.7)
        shadow = scale(0.02, 0.4) * random.happens(0.3)
        return Diffuser(1 - leak, leak, scale(40, 900), scale(0.05, 0.8), haze, shadow, edge, dome, 0)
    if lighting == "laser":
        side = between(0, 0.6) * random.direction()
        return Diffuser(0.75, between(0.05, 0.4), scale(3, 10), scale(0.05, 0.5), 0, 0, edge, dome, side)
    shadow = scale(0.05, 0.6) * random.happens(0.3 * (lighting == "rear diffuse"))
    slant = between(0, 0.9 if lighting == "front diffuse" else 0.3) * random.direction()
    halo_mm, yielding = math.inf, between(0.1, 0.6)
    if not random.happens(THIN_SHARE):
        blur, fade_mm, yielding = scale(0.4, 1.4), scale(25, 700), between(0.4, 1)
        contact = between(0.3, 0.8) if haze else scale(0.06, 0.75)
    else:  # a hand is sharp, and its fingers are ridges nearly as bright as their tips
        blur, fade_mm, haze, edge = scale(0.08, 0.35), scale(120, 2000), between(0, 2.5), scale(0.9, 2)
        if lighting == "front diffuse" and random.happens(0.5):  # one lamp throws a hard shadow
            contact = between(0.15, 0.4)
        else:
            contact, halo_mm = scale(0.02, 0.3), scale(7, 35)
    body = (1 - contact / 2) * (1 + haze / 20)
    return Diffuser(
        contact, body, fade_mm, blur, haze, shadow, edge, dome, 0, slant, yielding, halo_mm, between(0, 0.8)
    )

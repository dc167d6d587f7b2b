"""Ways of lighting a surface."""

from typing import Literal

from tracker.simulator.optics import Diffuser
from training.random_rigs.random import Random

Lighting = Literal["ftir", "rear diffuse", "front diffuse", "laser"]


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
    contact = between(0.3, 0.8) if haze else scale(0.04, 0.75)
    fade_mm = scale(25, 700)
    shadow = scale(0.05, 0.6) * random.happens(0.3 * (lighting == "rear diffuse"))
    return Diffuser(
        contact, (1 - contact / 2) * (1 + haze / 20), fade_mm, scale(0.45, 1.4), haze, shadow, edge, dome, 0
    )

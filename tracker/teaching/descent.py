"""Gradient descent: AdamW, with a rate that rises briefly and then falls along a cosine."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from tracker.types import Array

WARMING = 0.05  # of the steps
MOMENTUM, MEMORY = 0.9, 0.999  # Adam's usual two


def descend(
    slopes_at: Callable[[list[Array]], Sequence[Array]],
    start: Sequence[Array],
    steps: int,
    rate: float,
    decay: float,
) -> list[Array]:
    """`slopes_at` draws its own batch. Only matrices decay."""
    weights = [np.array(each, np.float32) for each in start]
    means, squares = ([np.zeros_like(each) for each in start] for _ in range(2))
    for step in range(1, steps + 1):
        pace = rate * min(step / steps / WARMING, (1 + math.cos(math.pi * step / steps)) / 2)
        slopes = [np.asarray(each) for each in slopes_at(weights)]
        length = math.sqrt(sum(float(np.vdot(each, each)) for each in slopes))
        for weight, slope, mean, square in zip(weights, slopes, means, squares, strict=True):
            clipped = slope / max(length, 1)
            mean += (1 - MOMENTUM) * (clipped - mean)
            square += (1 - MEMORY) * (clipped**2 - square)
            way = mean / (1 - MOMENTUM**step) / (np.sqrt(square / (1 - MEMORY**step)) + 1e-8)
            weight -= pace * (way + decay * (weight.ndim > 1) * weight)
    return weights

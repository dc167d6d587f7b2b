"""Whether the edges of a patch run along and across one direction, as those of any print do."""

import cmath
from typing import NamedTuple

import cv2
import numpy as np

from tracker.types import Array


class Grain(NamedTuple):
    """A fingertip's edges run every way, and a finger's only one way."""

    turn: complex  # from the patch's x towards its y
    both_ways: float  # from 0 to 1: how well its edges keep to that direction and the one across it
    one_way: float  # and to either one alone
    edges_px: float  # the area of its edges, if all were as strong as the strong ones


def grain_of(patch: Array, weights: Array) -> Grain:
    across, down = (cv2.Scharr(patch, cv2.CV_32F, *way) for way in ((1, 0), (0, 1)))
    doubled = np.square(across + np.complex64(1j) * down)
    power = abs(doubled) + 1
    total = float(np.vdot(power, weights)) + 1
    fourfold, twofold = np.vdot(weights / power, np.square(doubled)), np.vdot(weights, doubled)
    edges_px = total**2 / (float(np.vdot(np.square(power), weights)) + 1)
    return Grain(
        cmath.rect(1, cmath.phase(fourfold) / 4), abs(fourfold) / total, abs(twofold) / total, edges_px
    )


def nearness(shape: tuple[int, ...], sigma_px: float) -> Array:
    """Return weights that fall from a patch's middle."""
    down, across = (cv2.getGaussianKernel(side, sigma_px, cv2.CV_32F) for side in shape)
    return np.asarray(down @ across.T / down.max() / across.max())

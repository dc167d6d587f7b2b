"""Finding a dark square of any size and code, which holds a patch's middle."""

import cmath

import cv2
import numpy as np

from tracker.markers.rectifier import square_mm
from tracker.types import Array

SIDE_PX, PITCH_MM = 135, 1.6
SIZES_PX = np.unique(np.geomspace(12, 64, 36).astype(int)).tolist()  # from 20 mm to a beer mat
NEAR_PX = 16  # the edges this near the middle give the angle
SQUARELY = 0.15  # how well they must agree on it, from 0 to 1. Those of a round fingertip do not
BEYOND = 0.2  # of its side. The middle may lie so far outside it, on its paper

RIM_WIDTH, RIMMED = 0.12, 0.9  # how far to each side of its edge is ink and paper; and along how much of it
# A code's light cells stand this far above its border, as a share of the paper's step. On the rigs for
# tuning, 97 % of tags did, and 1 % of other dark spots. A finger's shadow is darkest in its middle.
CODED = 0.1

_RIM = np.concatenate([(np.linspace(-0.4, 0.4, 9) + 0.5j) * 1j**side for side in range(4)])
# In sides, from its centre. The rows are its border, the paper, and then its code.
PROBES = np.vstack(
    [np.outer([1 - RIM_WIDTH, 1 + RIM_WIDTH], _RIM), square_mm(12, 0.055).reshape(-1, len(_RIM))]
)

_STEPS = np.arange(SIDE_PX) - SIDE_PX // 2
_NEARNESS = np.exp(-np.add.outer(_STEPS**2, _STEPS**2) / (2 * NEAR_PX**2)).astype(np.float32)


def grain(patch: Array) -> complex | None:
    """Return the turn on the surface that its edges lie along or across, if they do."""
    across, down = (cv2.Scharr(patch, cv2.CV_32F, *way) for way in ((1, 0), (0, 1)))
    doubled = np.square(across - np.complex64(1j) * down)
    power = abs(doubled)
    total = (power * _NEARNESS).sum() + 1
    agreement = complex((np.square(doubled) * (_NEARNESS / (power + 1))).sum() / total)
    return cmath.rect(1, cmath.phase(agreement) / 4) if abs(agreement) > SQUARELY else None


def upright_square(patch: Array) -> tuple[complex, int]:
    """Return the centre and side in pixels of the one whose weakest side is the strongest."""
    levels = cv2.GaussianBlur(patch.astype(np.float32), (0, 0), 0.8)
    down, across = (-np.diff(levels, axis=n, prepend=np.take(levels, [0], n)).cumsum(1 - n) for n in (0, 1))
    best = (-np.inf, 0j, 0)
    for side in SIZES_PX:
        start = max(SIDE_PX // 2 - round(side * (1 + BEYOND)), 0)
        stop = min(SIDE_PX // 2 + round(side * BEYOND), SIDE_PX - side)
        near, far = slice(start, stop), slice(start + side, stop + side)
        top, bottom = down[near, far] - down[near, near], down[far, near] - down[far, far]
        left, right = across[far, near] - across[near, near], across[near, far] - across[far, far]
        _, answer, _, (x, y) = cv2.minMaxLoc(np.minimum(np.minimum(top, bottom), np.minimum(left, right)))
        if answer / side**0.5 > best[0]:
            best = answer / side**0.5, complex(x, y) + (start + (side - 1) / 2) * (1 + 1j), side
    return best[1:]


def is_printed(levels: Array) -> bool:
    """Whether the levels at the PROBES show a dark border, with paper round it and light cells inside."""
    border, paper, *code = levels.astype(float)
    step = np.median(paper - border)
    has_paper = np.mean(paper - border > max(step / 4, 1)) >= RIMMED
    return bool(has_paper and np.percentile(code, 85) - np.percentile(border, 90) > CODED * step)

"""What a print looks like, and fitting that to a picture.

The fit is linear: the levels at the samples are a sum of the pattern, its derivatives, and a slope of light.
The first derivatives give the move. The second stand for any defocus or motion blur.
"""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple, Self

import cv2
import numpy as np

from tracker.markers.patches import square_mm
from tracker.types import Array

SIDE = 20  # samples along it: two for each cell of a 6x6 tag
FINE = 5  # pixels of its picture to a sample
SPAN = 1.16  # of the black square: the samples reach half a cell into the paper around it
BLUR = 0.25  # of a cell. More would reach farther, and place it less well
SAMPLES = square_mm(SIDE, SPAN / SIDE).ravel()  # in sides of the black square
ASTRAY = 0.3  # of the contrast. A part that fits worse is hidden, or is something else
FLIPPED = 0.45  # of the contrast, in the middle of a cell. The fit itself makes up for some of a flip
PATTERN, MOVE = 0, slice(1, 4)  # among the terms


@dataclass(frozen=True, eq=False)
class Template:
    """`terms` has a row for each term of the fit, and a column for each sample."""

    terms: Array
    steepness: Array  # what each term adds to that of the edges: a sharper picture changes more with a move
    flips: Array  # by how much each cell of its code would change, if it had the other colour

    @classmethod
    def of(cls, cells: Array, rim: float) -> Self:
        cell_px = SIDE * FINE / SPAN / len(cells)
        shift = -cell_px * (len(cells) + 1) / 2 + (SIDE * FINE - 1) / 2
        move, size = np.array([[cell_px, 0, shift], [0, cell_px, shift]]), (SIDE * FINE,) * 2

        def drawn(inside: Array, outside: float) -> Array:
            paper = np.pad(inside.astype(np.float32), 1, constant_values=outside)
            sharp = cv2.warpAffine(paper, move, size, flags=cv2.INTER_NEAREST, borderValue=outside)
            return np.asarray(cv2.GaussianBlur(sharp, (0, 0), BLUR * cell_px))

        smooth, beyond = drawn(cells, rim), drawn(0 * cells, 1)
        slopes = np.gradient(smooth, 1 / FINE)
        bends = [*np.gradient(slopes[0], 1 / FINE), np.gradient(slopes[1], 1 / FINE, axis=1)]
        steepness = [
            np.vdot(np.gradient(each, 1 / FINE), slopes) / (np.vdot(slopes, slopes) + 1e-9) for each in bends
        ]
        pattern, beyond, down, back, *bends = [
            each[FINE // 2 :: FINE, FINE // 2 :: FINE].ravel() for each in (smooth, beyond, *slopes, *bends)
        ]
        fall = (back - 1j * down) * (SIDE / SPAN)
        moves = fall.real, fall.imag, (fall.conj() * 1j * SAMPLES).real
        light = np.ones(len(SAMPLES)), SAMPLES.real, SAMPLES.imag, beyond
        rows = np.array([pattern, *moves, *bends, *light], np.float32)
        return cls(rows, np.array([1, 0, 0, 0, *steepness, 0, 0, 0, 0]), 1 - 2 * cells[1:-1, 1:-1].ravel())

    @property
    def picture(self) -> Array:
        return np.asarray(self.terms[PATTERN].reshape(SIDE, SIDE))


class Fits(NamedTuple):
    """Each has a row for each print."""

    moves: Array  # along its own x and y, in sides of the black square, and its turn in radians
    contrasts: Array  # from ink to paper, in grey levels
    shares: Array  # of the samples, that fit
    wrong: Array  # how many cells of its code have the other colour
    is_framed: Array  # its whole border is as it should be, so nothing hides those cells
    likeness: Array  # the correlation of its cells with its code. With enough blur, the fit explains any blob
    weights: Array  # for the next fit: low where something hides it


_STEADYING = 1e-3 * np.eye(11)  # so that a print that is out of view has a solution too


def fitted(templates: Sequence[Template], levels: Array, seen: Array, weights: Array) -> Fits:
    terms, steepness, flips = _stacked(*templates)
    weighted = terms * (weights * seen)[:, None]
    amounts = np.linalg.solve(weighted @ terms.transpose(0, 2, 1) + _STEADYING, weighted @ levels[..., None])
    amounts = amounts.transpose(0, 2, 1).astype(np.float32)
    contrasts = np.maximum(amounts[:, :, PATTERN], 1e-3)
    misses = (levels - (amounts @ terms)[:, 0]) * seen / (ASTRAY * contrasts)
    # By regions, since a hand hides a region. A print that is out of place misses everywhere alike.
    misfit = cv2.blur((misses * misses).reshape(-1, SIDE), (5, 5)).reshape(levels.shape)
    shares = np.count_nonzero(seen & (misfit < 1), axis=1) / SIDE**2
    moves = amounts[:, 0, MOVE] / np.maximum((amounts[:, 0] * steepness).sum(axis=1)[:, None], contrasts / 3)
    cells, border = _probes(math.isqrt(flips.shape[1]) + 2)
    wrong = np.count_nonzero(misses @ cells * flips > FLIPPED / ASTRAY, axis=1)
    is_framed = (abs(misses @ border) < 1).all(axis=1)
    flat = slope_remover(math.isqrt(flips.shape[1]))
    shown, code = levels @ cells @ flat, -flips @ flat
    likeness = (shown * code).sum(axis=1) / np.sqrt((shown**2).sum(axis=1) * (code**2).sum(axis=1) + 1e-6)
    trusted = 1 / (1 + 9 * np.minimum(misfit, 3) ** 2)
    return Fits(moves, contrasts[:, 0], shares, wrong, is_framed, likeness, trusted)


@functools.lru_cache(4)
def _stacked(*templates: Template) -> tuple[Array, ...]:
    """The same prints are fitted in frame after frame."""
    return tuple(np.array([getattr(each, field.name) for each in templates]) for field in fields(Template))


@functools.cache
def slope_remover(side: int) -> Array:
    """Return the matrix that takes a plane of light away from the levels of a square of cells."""
    plane = np.column_stack([np.ones(side**2), *np.indices((side, side)).reshape(2, -1)])
    return np.asarray(np.eye(side**2) - plane @ np.linalg.pinv(plane), np.float32)


@functools.cache
def _probes(cells: int) -> tuple[Array, Array]:
    """Return the weights of the samples in the middle of each cell of the code, and of the border."""
    steps = (np.arange(SIDE) - (SIDE - 1) / 2) * SPAN / SIDE * cells + (cells - 1) / 2
    along = np.exp(-0.5 * ((steps[:, None] - np.arange(cells)) / BLUR) ** 2)
    weights = np.kron(along / along.sum(axis=0), along / along.sum(axis=0)).astype(np.float32)
    is_code = np.pad(np.ones((cells - 2,) * 2, bool), 1).ravel()
    return weights[:, is_code], weights[:, ~is_code]

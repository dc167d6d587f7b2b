"""What a print looks like, and fitting that to a picture.

The fit is linear: the levels at the samples are a sum of the pattern, its derivatives, and a slope of light.
The first derivatives give the move. The second stand for any defocus or motion blur.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import cv2
import numpy as np

from tracker.markers.rectifier import square_mm
from tracker.types import Array

SIDE = 20  # samples along it: two for each cell of a 6x6 tag
FINE = 5  # pixels of its picture to a sample
SPAN = 1.16  # of the black square: the samples reach half a cell into the paper around it
BLUR = 0.25  # of a cell. More would reach farther, and place it less well
SAMPLES = square_mm(SIDE, SPAN / SIDE).ravel()  # in sides of the black square
ASTRAY = 0.3  # of the contrast. A part that fits worse is hidden, or is something else
PATTERN, MOVE = 0, slice(1, 4)  # among the terms


class Template(NamedTuple):
    """`terms` has a row for each term of the fit, and a column for each sample."""

    terms: Array
    steepness: Array  # what each term adds to that of the edges: a sharper picture changes more with a move

    @classmethod
    def of_pattern(cls, cells: Array) -> Self:
        cell_px = SIDE * FINE / SPAN / len(cells)
        shift = -cell_px * (len(cells) + 1) / 2 + (SIDE * FINE - 1) / 2
        paper = np.pad(cells, 1, constant_values=True)
        move = np.array([[cell_px, 0, shift], [0, cell_px, shift]])
        flags, size = cv2.INTER_NEAREST, (SIDE * FINE,) * 2
        picture = cv2.warpAffine(paper.astype(np.float32), move, size, flags=flags, borderValue=1)
        return cls.of_picture(picture, BLUR * cell_px)

    @classmethod
    def of_picture(cls, picture: Array, blur_px: float) -> Self:
        """It has FINE pixels to a sample."""
        ink, paper = np.percentile(picture, (10, 90))
        shares = ((picture - ink) / max(paper - ink, 1e-3)).astype(np.float32)
        smooth = cv2.GaussianBlur(shares, (0, 0), blur_px)
        slopes = np.gradient(smooth, 1 / FINE)
        bends = [*np.gradient(slopes[0], 1 / FINE), np.gradient(slopes[1], 1 / FINE, axis=1)]
        steepness = [
            np.vdot(np.gradient(each, 1 / FINE), slopes) / (np.vdot(slopes, slopes) + 1e-9) for each in bends
        ]
        pattern, down, back, *bends = [
            each[FINE // 2 :: FINE, FINE // 2 :: FINE].ravel() for each in (smooth, *slopes, *bends)
        ]
        fall = (back - 1j * down) * (SIDE / SPAN)
        moves = fall.real, fall.imag, (fall.conj() * 1j * SAMPLES).real
        light = np.ones(len(SAMPLES)), SAMPLES.real, SAMPLES.imag
        rows = np.array([pattern, *moves, *bends, *light], np.float32)
        return cls(rows, np.array([1, 0, 0, 0, *steepness, 0, 0, 0]))

    @property
    def picture(self) -> Array:
        return np.asarray(self.terms[PATTERN].reshape(SIDE, SIDE))


class Fits(NamedTuple):
    """Each has a row for each print."""

    moves: Array  # along its own x and y, in sides of the black square, and its turn in radians
    contrasts: Array  # from ink to paper, in grey levels
    shares: Array  # of the samples, that fit
    misfits: Array  # in its middle, where its code is. Over 1 is astray
    weights: Array  # for the next fit: low where something hides it


_MIDDLE = np.pad(np.full((SIDE // 2,) * 2, 4 / SIDE**2), SIDE // 4).ravel()
_STEADYING = 1e-3 * np.eye(10)  # so that a print that is out of view has a solution too


def fitted(templates: Sequence[Template], levels: Array, seen: Array, weights: Array) -> Fits:
    terms, steepness = map(np.array, zip(*templates, strict=True))
    weighted = terms * (weights * seen)[:, None]
    amounts = np.linalg.solve(weighted @ terms.transpose(0, 2, 1) + _STEADYING, weighted @ levels[..., None])
    amounts = amounts.transpose(0, 2, 1).astype(np.float32)
    contrasts = np.maximum(amounts[:, :, PATTERN], 1e-3)
    misses = (levels - (amounts @ terms)[:, 0]) * seen / (ASTRAY * contrasts)
    # By regions, since a hand hides a region. A print that is out of place misses everywhere alike.
    misfit = cv2.blur((misses * misses).reshape(-1, SIDE), (5, 5)).reshape(levels.shape)
    shares = np.count_nonzero(seen & (misfit < 1), axis=1) / SIDE**2
    moves = amounts[:, 0, MOVE] / np.maximum((amounts[:, 0] * steepness).sum(axis=1)[:, None], contrasts / 3)
    return Fits(moves, contrasts[:, 0], shares, misfit @ _MIDDLE, 1 / (1 + 9 * np.minimum(misfit, 3) ** 2))

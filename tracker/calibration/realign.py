"""Fitting a camera's movement in its mount to a few touches. Its lens is known."""

import numpy as np
import scipy

from tracker.calibration.fit import AIM_MM, Fit
from tracker.geometry.correction import HARD_KNOCK, NO_CORRECTION, WAYS, usual_amounts
from tracker.geometry.mapping import Mapping
from tracker.types import Array

FEWEST_TO_REALIGN = 3  # of the four: the knock may have taken one out of view
GUESSED = 0.2  # of a movement: by so much the other touches may mispredict one, and still all be right


def fit_movement(before: Mapping, pixels: Array, targets_mm: Array) -> Fit:
    """Four touches would fit any homography. That a camera mostly turns is what shows a slip.

    The errors are for that alone: so few touches cannot measure the fit.
    """
    held_out_mm = []
    for index, (pixel, target_mm) in enumerate(zip(pixels, targets_mm, strict=True)):
        without = _moved(before, np.delete(pixels, index, 0), np.delete(targets_mm, index, 0))
        held_out_mm.append(np.hypot(*(without.to_mm(*pixel) - target_mm)))
    after = _moved(before, pixels, targets_mm)
    slips_mm = np.maximum(np.array(held_out_mm) - GUESSED * moved_mm(before, after, pixels), 0)
    return Fit(after, slips_mm, np.ones(len(pixels), bool))


def moved_mm(before: Mapping, after: Mapping, pixels: Array) -> float:
    """Return the most by which they differ at these pixels."""
    return float(np.hypot(*np.subtract(after.to_mm(*pixels.T), before.to_mm(*pixels.T))).max())


def _moved(before: Mapping, pixels: Array, targets_mm: Array) -> Mapping:
    def mapping(amounts: Array) -> Mapping:
        return before.corrected(NO_CORRECTION + np.tensordot(amounts, WAYS, 1))

    def residuals(amounts: Array, usual: Array) -> Array:
        misses_mm = np.array(mapping(amounts).to_mm(*pixels.T)) - targets_mm.T
        return np.append(misses_mm / AIM_MM, amounts / usual)

    first = scipy.optimize.least_squares(residuals, 0 * HARD_KNOCK, args=(usual_amounts(HARD_KNOCK),)).x
    return mapping(scipy.optimize.least_squares(residuals, first, args=(usual_amounts(first),)).x)

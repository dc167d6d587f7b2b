"""Measuring a lens from views of a chessboard."""

import logging
from collections.abc import Callable, Sequence
from typing import NamedTuple

import cv2
import numpy as np
import scipy

from tracker.calibration.lens_file import LensFile, Model
from tracker.errors import InputError
from tracker.types import Array, Size

log = logging.getLogger(__name__)

FEWEST_VIEWS = 4  # one for each fold
FOLDS = 4  # of the cross-validation that chooses the lens model
# Views of one pose cover a tenth of the picture, and differ by 2 degrees. Four good ones have twice these.
LEAST_COVER, LEAST_TILT_DEGREES = 0.2, 15
STOP = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_MAX_ITER, 100, 1e-6)


class _Fit(NamedTuple):
    """One model's fit, in OpenCV's terms."""

    matrix: Array
    distortion: Array
    rms_px: float
    poses: Array  # for each view, a rotation vector and a translation


def find_corners(picture: Array, pattern: Size) -> Array | None:
    found, corners = cv2.findChessboardCorners(picture, pattern)
    if not found:
        found, corners = cv2.findChessboardCornersSB(picture, pattern)
    if not found:
        return None
    grid = corners.reshape(pattern[1], pattern[0], 2)
    square_px = min(np.linalg.norm(np.diff(grid, axis=axis), axis=2).min() for axis in (0, 1))
    window = int(np.clip(square_px / 3, 2, 11))  # it must not reach the next corner
    corners = cv2.cornerSubPix(picture, corners.reshape(-1, 1, 2), (window, window), (-1, -1), STOP)
    return np.asarray(corners.reshape(-1, 2), float)


def fit_lens(views: Sequence[Array], pattern: Size, size: Size) -> LensFile:
    """Fit both models, and return the one that better predicts views that it was not shown."""
    if len(views) < FEWEST_VIEWS:
        raise InputError(
            f"The board is whole in {len(views)} views, and {FEWEST_VIEWS} are needed; 15 are better. "
            "--board counts inner corners: a board of 10 by 7 squares is 9x6."
        )
    _check_cover(views, size)
    corners = np.array([(x, y, 0) for y in range(pattern[1]) for x in range(pattern[0])], float)
    lenses, poses = [], {}
    for model in FITTERS:
        try:
            poses[model] = (whole := FITTERS[model](views, corners, size)).poses
            lenses.append(_measure(model, whole, views, corners, size))
        except (cv2.error, ValueError):
            log.info("The %s model does not fit.", model)
        else:
            log.info(
                "The %s model: %.2f px RMS, %.2f px on held-out views.",
                model,
                lenses[-1].rms_px,
                lenses[-1].held_out_px,
            )
    if not lenses:
        raise InputError("No lens fits these views. Tilt the board in different ways, all over the picture.")
    best = min(lenses, key=lambda lens: lens.held_out_px or 0)
    _check_tilts(poses[best.model])
    return best


def _check_cover(views: Sequence[Array], size: Size) -> None:
    """A fit says nothing of the parts of the picture where the board never was, however small its error."""
    hull = cv2.convexHull(np.vstack(views).astype(np.float32))
    share = cv2.contourArea(hull) / (size[0] * size[1])
    if share < LEAST_COVER or cv2.pointPolygonTest(hull, (size[0] / 2, size[1] / 2), False) < 0:
        raise InputError(
            f"The board keeps to one part of the picture, {share:.0%} of it, so the rest would be a guess. "
            "Take it to the middle, and to each edge and corner, and tilt it in different ways."
        )


def _check_tilts(poses: Array) -> None:
    """A board that always faces one way cannot tell a long lens from a near board."""
    normals = scipy.spatial.transform.Rotation.from_rotvec(poses[:, :3]).apply([0, 0, 1])
    degrees = np.degrees(np.arccos(min(abs(normals @ normals.T).min(), 1)))
    if degrees < LEAST_TILT_DEGREES:
        raise InputError(
            f"The board faces the same way in all the views, to {degrees:.0f} degrees, so the focal length "
            "would be a guess. Tilt it by 30 degrees or so: up, down, left and right."
        )


def _measure(model: Model, whole: _Fit, views: Sequence[Array], corners: Array, size: Size) -> LensFile:
    misses_px = []
    for fold in range(FOLDS):
        part = FITTERS[model]([view for n, view in enumerate(views) if n % FOLDS != fold], corners, size)
        lens = LensFile.of_matrix(model, size, part.matrix, part.distortion)
        misses_px += [
            _miss_px(lens, corners, views[n], whole.poses[n]) for n in range(fold, len(views), FOLDS)
        ]
    held_out_px = float(np.sqrt(np.mean(np.square(misses_px))))
    errors = {"rms_px": round(whole.rms_px, 4), "held_out_px": round(held_out_px, 4)}
    return LensFile.of_matrix(model, size, whole.matrix, whole.distortion, **errors)


def _miss_px(lens: LensFile, corners: Array, view: Array, pose: Array) -> float:
    """Return the RMS error in one view, once the board is placed as well as this lens allows."""

    def misses(pose: Array) -> Array:
        return np.ravel(
            lens.project(scipy.spatial.transform.Rotation.from_rotvec(pose[:3]).apply(corners) + pose[3:])
            - view
        )

    return float(np.sqrt(2 * scipy.optimize.least_squares(misses, pose, method="lm").cost / len(view)))


def _standard(views: Sequence[Array], corners: Array, size: Size) -> _Fit:
    known, seen = [corners.astype(np.float32)] * len(views), [view.astype(np.float32) for view in views]
    return _as_fit(*cv2.calibrateCamera(known, seen, size, None, None))


def _fisheye(views: Sequence[Array], corners: Array, size: Size) -> _Fit:
    home = cv2.fisheye if hasattr(cv2.fisheye, "CALIB_FIX_SKEW") else cv2  # OpenCV 5 moved the flags
    flags = home.CALIB_RECOMPUTE_EXTRINSIC | home.CALIB_FIX_SKEW | home.CALIB_USE_INTRINSIC_GUESS
    fits = []
    for share in (0.25, 0.3, 0.35, 0.42, 0.5, 0.65):  # it converges only from some focal lengths
        guess = np.array(
            [[share * max(size), 0, size[0] / 2], [0, share * max(size), size[1] / 2], [0, 0, 1]]
        )
        known, seen = [corners[None]] * len(views), [view[None] for view in views]
        try:
            fits.append(
                _as_fit(
                    *cv2.fisheye.calibrate(known, seen, size, guess, np.zeros(4), flags=flags, criteria=STOP)
                )
            )
        except cv2.error:
            continue
    return min(fits, key=lambda fit: np.nan_to_num(fit.rms_px, nan=np.inf))


def _as_fit(rms_px: float, matrix: Array, distortion: Array, turns: Array, shifts: Array) -> _Fit:
    return _Fit(
        matrix, distortion, rms_px, np.hstack([np.reshape(turns, (-1, 3)), np.reshape(shifts, (-1, 3))])
    )


FITTERS: dict[Model, Callable[[Sequence[Array], Array, Size], _Fit]] = {
    "standard": _standard,
    "fisheye": _fisheye,
}

"""From the presses on all the targets to a calibration, and what is wrong with it."""

import itertools
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tracker.calibration.file import Calibration, CameraCalibration
from tracker.calibration.fit import (
    FEWEST_TARGETS,
    FEWEST_WITH_LENS,
    Fit,
    fit_camera,
    rough_mapping,
    spans_area,
    tolerance_mm,
)
from tracker.calibration.lens_file import load_lens
from tracker.calibration.pairing import pair
from tracker.calibration.presses import EmptyView, Press, Spot, faintest
from tracker.calibration.targets import Grid
from tracker.config import Config, Surface
from tracker.errors import InputError
from tracker.geometry.mapping import unseen
from tracker.geometry.mount import Sample, encode_thumbnail
from tracker.types import Array

ASTRAY = 0.25  # of the way to the next target: a spot that is farther off is not the finger


class Result(NamedTuple):
    """A calibration, and all that a person should know of it."""

    calibration: Calibration
    notes: list[str]  # slips that were mended
    faults: list[str]  # reasons not to use it
    gaps: list[str]  # what no camera sees
    left_out: dict[tuple[float, float], float]  # by how many millimetres each dropped target was missed

    def target_errors(self) -> dict[tuple[float, float], float]:
        """Return the error of the better camera at each target: that is the one trusted there."""
        errors: dict[tuple[float, float], float] = {}
        for sample in (sample for camera in self.calibration.cameras for sample in camera.samples):
            errors[sample.target_mm] = min(errors.get(sample.target_mm, np.inf), sample.error_mm)
        return errors | self.left_out


class Solver:
    """Fits every camera to one grid. It reads the lens files at once, so that a bad one wastes no pass."""

    def __init__(self, config: Config, grid: Grid) -> None:
        self._config, self._grid = config, grid
        self._targets_mm = grid.targets_mm(config.surface)
        self._lenses = {
            index: load_lens(Path(each.lens), index) for index, each in enumerate(config.camera) if each.lens
        }

    def solve(
        self, presses: Sequence[Press], views: Mapping[int, EmptyView], count: int, guided: bool = False
    ) -> Result:
        """`guided` says that a person was shown each target in its turn."""
        grid, config = self._grid, self._config
        by_target, sure = self._paired(presses, count, guided)
        left_out: dict[int, float] = {}
        cameras, poor, seen = [], [], set[int]()
        for camera in range(count):
            spots, fit = self._fit(camera, _spots_of(camera, by_target), sure, views)
            pixels = _pixels(spots)
            if np.sqrt(np.mean(fit.errors_mm[fit.kept] ** 2)) > tolerance_mm(fit.mapping, pixels):
                poor.append(camera)
            seen |= spots.keys()
            left_out |= {n: float(mm) for n, mm, kept in zip(spots, *fit[1:], strict=True) if not kept}
            thumbnail = encode_thumbnail(views[camera].thumbnail)
            cameras.append(
                CameraCalibration(mapping=fit.mapping, samples=self._samples(spots, fit), thumbnail=thumbnail)
            )
        notes = [
            f"Left out {grid.name(n)}: it was missed by {mm:.0f} mm." for n, mm in sorted(left_out.items())
        ]
        if unpressed := sorted(set(range(len(grid))) - seen):
            notes.append(
                f"Left out {', '.join(map(grid.name, unpressed))}: no camera saw a touch there. "
                "Look for a bracket, a lamp's reflection or an ignored region."
            )
        faults = [
            f'Camera "{config.camera_name(index)}" fits poorly, to {camera.error_mm:.1f} mm. '
            "Check the size of the surface, the grid (columns first) and the order of the touches."
            for index, camera in enumerate(cameras)
            if index in poor
        ]
        gaps = [] if faults else _blind_parts(cameras, config.surface)
        missed = {self._targets_mm[index]: mm for index, mm in left_out.items()}
        warped = any(camera.mapping.lens.warp for camera in cameras)
        calibration = Calibration(version=2 if warped else 1, surface=config.surface, cameras=tuple(cameras))
        return Result(calibration, notes, faults, gaps, missed)

    def _paired(
        self, presses: Sequence[Press], count: int, guided: bool
    ) -> tuple[dict[int, Press], set[tuple[int, int]]]:
        """Return the press on each target, and the targets and cameras for which the lattice vouches."""
        grid = self._grid
        if not (pairs := pair(presses, grid, count)):
            if guided:
                return {press.asked: press for press in presses}, set()
            if len(presses) == len(grid):
                return dict(enumerate(presses)), set()
            raise InputError(
                f"Found {len(presses)} touches, and a {grid.columns}x{grid.rows} grid "
                f"has {len(grid)} targets. Their places do not tell which is which. "
                "Check --grid, --margin, detection.polarity, "
                "and that no camera is missing. Touch each target once, with one finger, for half a second."
            )
        by_target: dict[int, Press] = {}
        ends = [(-1, -1), *(each[:2] for each in pairs), (len(presses), len(grid))]
        for (press, target), (next_press, next_target) in itertools.pairwise(ends):
            if next_press - press == next_target - target:  # what lies between has only one reading
                by_target |= dict(zip(range(target + 1, next_target), presses[press + 1 :], strict=False))
        for press, target, camera in pairs:
            spots = by_target.get(target, presses[press]).spots | {camera: presses[press].spots[camera]}
            by_target[target] = Press(presses[press].start, presses[press].end, spots)
        return dict(sorted(by_target.items())), {each[1:] for each in pairs}

    def _fit(
        self, camera: int, spots: dict[int, Spot], sure: set[tuple[int, int]], views: Mapping[int, EmptyView]
    ) -> tuple[dict[int, Spot], Fit]:
        """Return the spots that are the finger, and the fit to them."""
        size, lens, all_mm = views[camera].size, self._lenses.get(camera), np.array(self._targets_mm)
        known, fewest = (lens.as_lens(size), FEWEST_WITH_LENS) if lens else (None, FEWEST_TARGETS)
        vouched = {target: spot for target, spot in spots.items() if (target, camera) in sure}
        name = self._config.camera_name(camera)
        try:
            if fewest <= len(vouched) < len(spots):
                mapping = rough_mapping(size, _pixels(vouched), all_mm[list(vouched)], known)
                off_mm = np.hypot(*(np.array(mapping.to_mm(*_pixels(spots).T)) - all_mm[list(spots)].T))
                near = off_mm < ASTRAY * min(math.dist(all_mm[0], all_mm[n]) for n in (1, self._grid.columns))
                spots = dict(itertools.compress(spots.items(), near)) | vouched
            if len(spots) < fewest or not spans_area(all_mm[list(spots)]):
                raise InputError(
                    f'Camera "{name}" saw {len(spots)} targets. It needs {fewest}, '
                    "with two or more off any one line. Use a finer --grid, or check where it points."
                )
            return spots, fit_camera(size, _pixels(spots), all_mm[list(spots)], known)
        except InputError:
            raise
        except ValueError as error:  # no solution, or one that is not finite
            raise InputError(
                f'No mapping fits what camera "{name}" saw. Check the grid and the order of the touches.'
            ) from error

    def _samples(self, spots: Mapping[int, Spot], fit: Fit) -> tuple[Sample, ...]:
        pitches_mm = fit.mapping.pitch_mm(*_pixels(spots).T)
        return tuple(
            Sample(
                target=index + 1,
                target_mm=self._targets_mm[index],
                centre_px=(round(spot.x_px, 3), round(spot.y_px, 3)),
                strength=round(spot.strength, 2),
                core_mm=round(spot.core_px * pitches_mm[n], 2) or 0.01,
                error_mm=round(fit.errors_mm[n], 3),
            )
            for n, (index, spot) in enumerate(spots.items())
            if fit.kept[n]
        )


def _spots_of(camera: int, presses: Mapping[int, Press]) -> dict[int, Spot]:
    spots = {index: press.spots[camera] for index, press in presses.items() if camera in press.spots}
    least = faintest(spot.strength for spot in spots.values())
    return {index: spot for index, spot in spots.items() if spot.strength > least}


def _pixels(spots: Mapping[int, Spot]) -> Array:
    return np.array([spot[:2] for spot in spots.values()])


def _blind_parts(cameras: Sequence[CameraCalibration], surface: Surface) -> list[str]:
    blind = unseen([camera.mapping for camera in cameras], surface)
    if not blind.any():
        return []
    y_mm, x_mm = (
        (np.argwhere(blind)[blind.sum() // 2] + 0.5) / blind.shape * (surface.height_mm, surface.width_mm)
    )
    return [
        f"No camera sees {max(blind.mean(), 0.001):.1%} of the surface, near ({x_mm:.0f}, {y_mm:.0f}) mm. "
        "Aim one there, or check --margin."
    ]

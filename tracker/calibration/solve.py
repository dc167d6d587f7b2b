"""From the presses on all the targets to a calibration, and what is wrong with it."""

import contextlib
import functools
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
    tolerance_mm,
)
from tracker.calibration.lens_file import load_lens
from tracker.calibration.pairing import ENOUGH, pair
from tracker.calibration.plan import Plan, can_fit
from tracker.calibration.presses import EmptyView, Press, Spot, faintest
from tracker.calibration.realign import FEWEST_TO_REALIGN, fit_movement, moved_mm
from tracker.config import Surface
from tracker.errors import InputError
from tracker.geometry.lens import Lens
from tracker.geometry.light_settings import light_of
from tracker.geometry.mapping import unseen
from tracker.geometry.mount import Sample, encode_thumbnail
from tracker.support.frames import misfit_text
from tracker.support.words import counted
from tracker.types import Array, Size

ASTRAY = 0.25  # of the way to the next target: a spot that is farther off is not the finger
MORE_TARGETS = 2  # a lens file is wrong if so many more fit without it. One may be a slip
HOPELESS = 5  # times the tolerance: such a fit is to the wrong targets, and its figures mean nothing

Point = tuple[float, float]


class Result(NamedTuple):
    """A calibration, and all that a person should know of it."""

    calibration: Calibration
    notes: list[str]  # slips that were mended
    faults: list[str]  # reasons not to use it
    gaps: list[str]  # what no camera sees
    left_out: dict[Point, float]  # by how many millimetres each dropped target was missed
    errors_mm: dict[int, dict[Point, float]]  # held out, for each camera that was fitted and each target

    def target_errors(self) -> dict[Point, float]:
        """Return the error of the better camera at each target: that is the one trusted there."""
        errors: dict[Point, float] = {}
        for target, mm in (each for camera in self.errors_mm.values() for each in camera.items()):
            errors[target] = min(errors.get(target, np.inf), mm)
        return errors | self.left_out


class Solver:
    """Fits the cameras of a plan. It reads the lens files at once, so that a bad one wastes no pass."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._config, self._grid = plan, plan.config, plan.grid
        self._targets_mm = plan.grid.targets_mm(plan.config.surface)
        self._cell_mm = min(
            math.dist(self._targets_mm[0], self._targets_mm[n]) for n in (1, plan.grid.columns)
        )
        earlier = enumerate(plan.earlier.cameras if plan.earlier else ())
        self._kept = {index: each for index, each in earlier if index not in plan.cameras}
        self.skipped: set[int] = set()  # by the person, so no camera is to blame
        self._lenses = {
            index: load_lens(Path(each.lens), index)
            for index, each in enumerate(plan.config.camera)
            if each.lens
        }

    def solve(self, presses: Sequence[Press], views: Mapping[int, EmptyView], guided: bool = False) -> Result:
        """`guided` says that a person was shown each target in its turn."""
        plan, surface = self._plan, self._config.surface
        by_target, sure = self._paired(presses, guided)
        cameras = dict(enumerate(plan.earlier.cameras if plan.earlier else ()))
        left_out, notes = dict[int, float](), list[str]()
        errors_mm, faults, seen = {}, self._slips(by_target), set(by_target if plan.earlier else ())
        for camera in plan.cameras:
            if camera not in views:
                raise InputError(f'Camera "{self._config.camera_name(camera)}" sent no whole frame.')
            spots, view, lens_fault = _spots_of(camera, by_target), views[camera], None
            if plan.realign:
                fit = self._realign(camera, spots, cameras[camera], view)
                samples, light = cameras[camera].samples, cameras[camera].light
                notes.append(self._movement(camera, cameras[camera], fit, spots))
            else:
                spots, fit, lens_fault = self._fit_with_its_lens(camera, spots, sure, view)
                samples, light = self._samples(spots, fit), light_of(self._config, camera, live=guided)
            cameras[camera] = CameraCalibration(
                mapping=fit.mapping, samples=samples, thumbnail=encode_thumbnail(view.thumbnail), light=light
            )
            outcomes = list(zip(spots, fit.errors_mm.tolist(), fit.kept, strict=True))
            if not plan.realign:
                errors_mm[camera] = {self._targets_mm[n]: mm for n, mm, kept in outcomes if kept}
            left_out |= {n: mm for n, mm, kept in outcomes if not kept}
            faults += [lens_fault] if lens_fault else self._faults(camera, fit, spots)
            seen |= spots.keys()
        fitted = tuple(cameras.values())
        reachable = self._reachable(by_target)
        notes += self._notes(left_out, reachable - seen)
        if is_round := len(reachable) < len(plan.order):
            notes.append(
                f"No corner was touched, so the table counts as round, with {len(reachable)} targets."
            )
        gaps = [] if faults else _blind_parts(fitted, surface, is_round)
        if plan.realign:  # a strip out of view is better than every touch in the wrong place
            notes, gaps = notes + gaps, []
        missed = {self._targets_mm[index]: mm for index, mm in left_out.items()}
        return Result(Calibration.of(surface, fitted), notes, faults, gaps, missed, errors_mm)

    def _reachable(self, by_target: Mapping[int, Press]) -> set[int]:
        """Return the plan's targets, less any that are beyond the rim of a round table."""
        elsewhere = {sample.target_mm for camera in self._kept.values() for sample in camera.samples}
        touched = {*by_target, *(n for n, place in enumerate(self._targets_mm) if place in elsewhere)}
        return set(self._plan.order) & (self._grid.round_table(touched) or set(self._plan.order))

    def _slips(self, by_target: Mapping[int, Press]) -> list[str]:
        """Say what is wrong with the pass as a whole. A fit can be perfect, and a whole column off."""
        plan, all_mm, kept = self._plan, self._targets_mm, self._kept
        if len(by_target) < ENOUGH * len(self._reachable(by_target)):
            return [
                f"Only {len(by_target)} of the {len(plan.order)} targets were touched. Too much is a guess."
            ]
        off_mm = [
            math.dist(kept[camera].mapping.to_mm(spot.x_px, spot.y_px), all_mm[target])
            for target, press in by_target.items()
            for camera, spot in press.spots.items()
            if camera in kept
        ]
        if off_mm and np.median(off_mm) > self._cell_mm / 2:
            return ["The other cameras saw these touches on other targets. Touch each when it is asked for."]
        return []

    def _notes(self, left_out: Mapping[int, float], unpressed: set[int]) -> list[str]:
        name = self._grid.name
        notes = [f"Left out {name(n)}: it was missed by {mm:.0f} mm." for n, mm in sorted(left_out.items())]
        if skipped := unpressed & self.skipped:
            notes.append(f"Left out {', '.join(map(name, sorted(skipped)))}: skipped.")
        if unpressed := unpressed - skipped:
            notes.append(
                f"Left out {', '.join(map(name, sorted(unpressed)))}: no camera saw a touch there. "
                "Look for a bracket, a lamp's reflection or an ignored region."
            )
        return notes

    def _movement(self, camera: int, before: CameraCalibration, fit: Fit, spots: Mapping[int, Spot]) -> str:
        name, mm = self._config.camera_name(camera), moved_mm(before.mapping, fit.mapping, _pixels(spots))
        return (
            f'Camera "{name}" is realigned, by up to {mm:.1f} mm. '
            + "It saw only three targets: the fourth may be out of view now. "
            * (len(spots) == FEWEST_TO_REALIGN)
            + "So few touches cannot measure the error that is left: the exam does."
        )

    def _remedy(self, otherwise: str) -> str:
        return (
            f"With {len(self.skipped)} skipped, too few are left. Touch more." if self.skipped else otherwise
        )

    def _faults(self, camera: int, fit: Fit, spots: Mapping[int, Spot]) -> list[str]:
        error_mm = np.sqrt(np.mean(fit.errors_mm[fit.kept] ** 2))
        if (excess := error_mm / tolerance_mm(fit.mapping, _pixels(spots))) <= 1:
            return []
        if self._plan.realign:
            cause = ": no turn of it explains the touches. Try again, or calibrate this camera afresh."
        elif excess < HOPELESS:
            cause = (
                f", to {error_mm:.1f} mm. Touch the middle of each target, "
                "and check that the picture fills the display and that the camera is fixed firmly."
            )
        else:
            cause = (
                ": the touches were not on the targets that they were taken for. "
                "Check the grid (columns first) and the order of the touches, and mask any lamp."
            )
        if camera in self._lenses and not self._plan.realign:
            cause += f" Or its lens file, {self._config.camera[camera].lens}, is wrong."
        return [f'Camera "{self._config.camera_name(camera)}" fits poorly{cause}']

    def _paired(
        self, presses: Sequence[Press], guided: bool
    ) -> tuple[dict[int, Press], set[tuple[int, int]]]:
        """Return the press on each target, and the targets and cameras for which the lattice vouches."""
        grid, plan = self._grid, self._plan
        if plan.earlier or not (pairs := pair(presses, grid, len(plan.cameras))):
            if guided:
                return {press.asked: press for press in presses}, set()
            if len(presses) == len(grid):
                return dict(enumerate(presses)), set()
            raise InputError(
                f"Found {counted(len(presses), 'touch')}, and a {grid.columns}x{grid.rows} grid "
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

    def _fit_with_its_lens(
        self, camera: int, spots: dict[int, Spot], sure: set[tuple[int, int]], view: EmptyView
    ) -> tuple[dict[int, Spot], Fit, str | None]:
        """If the touches fit well only without its lens file, return that fit, and blame the file."""
        fit_with = functools.partial(self._fit, camera, spots, sure, view.size)
        if camera not in self._lenses:
            return *fit_with(None), None
        lens, used = self._lenses[camera].as_lens(view.size), 0
        with contextlib.suppress(InputError):
            fingers, fit = fit_with(lens)
            used = 0 if self._faults(camera, fit, fingers) else fit.kept.sum()
            if used > len(spots) - MORE_TARGETS:
                return fingers, fit, None
        with contextlib.suppress(InputError):
            fingers, fit = fit_with(None)
            if fit.kept.sum() >= used + MORE_TARGETS and not self._faults(camera, fit, fingers):
                fault = (
                    f'The lens file of camera "{self._config.camera_name(camera)}" does not fit it: '
                    f"the touches fit well only without {self._config.camera[camera].lens}. "
                    "Measure the lens again, or take `lens` out of the config."
                )
                return fingers, fit, fault
        return *fit_with(lens), None

    def _fit(
        self, camera: int, spots: dict[int, Spot], sure: set[tuple[int, int]], size: Size, known: Lens | None
    ) -> tuple[dict[int, Spot], Fit]:
        """Return the spots that are the finger, and the fit to them."""
        all_mm, fewest = np.array(self._targets_mm), FEWEST_WITH_LENS if known else FEWEST_TARGETS
        vouched = {target: spot for target, spot in spots.items() if (target, camera) in sure}
        name = self._config.camera_name(camera)
        try:
            if fewest <= len(vouched) < len(spots):
                mapping = rough_mapping(size, _pixels(vouched), all_mm[list(vouched)], known)
                off_mm = np.hypot(*(np.array(mapping.to_mm(*_pixels(spots).T)) - all_mm[list(spots)].T))
                near = off_mm < ASTRAY * self._cell_mm
                spots = dict(itertools.compress(spots.items(), near)) | vouched
            if not can_fit(all_mm[list(spots)] @ [1, 1j], fewest):
                raise InputError(
                    f'Camera "{name}" saw {counted(len(spots), "target")}. It needs {fewest}, '
                    "with two or more off any one line. "
                    + self._remedy("Use a finer grid, or check where it points.")
                )
            return spots, fit_camera(size, _pixels(spots), all_mm[list(spots)], known)
        except InputError:
            raise
        except ValueError as error:  # no solution, or one that is not finite
            raise InputError(
                f'No mapping fits what camera "{name}" saw. Check the grid and the order of the touches.'
            ) from error

    def _realign(
        self, camera: int, spots: dict[int, Spot], before: CameraCalibration, view: EmptyView
    ) -> Fit:
        name = self._config.camera_name(camera)
        if view.size != before.mapping.size:
            raise InputError(f'Camera "{name}" {misfit_text(view.size, before.mapping.size)}')
        if len(spots) < FEWEST_TO_REALIGN:
            raise InputError(
                f'Camera "{name}" saw {counted(len(spots), "target")}, and needs {FEWEST_TO_REALIGN}. '
                + self._remedy("The others may have left its view. Turn it back, or calibrate it afresh.")
            )
        return fit_movement(before.mapping, _pixels(spots), np.array(self._targets_mm)[list(spots)])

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


def _blind_parts(cameras: Sequence[CameraCalibration], surface: Surface, is_round: bool) -> list[str]:
    blind = unseen([camera.mapping for camera in cameras], surface)
    if is_round:
        blind &= np.hypot(*np.meshgrid(*(np.linspace(-1, 1, n) for n in blind.shape[::-1]))) < 1
    if not blind.any():
        return []
    y_mm, x_mm = (
        (np.argwhere(blind)[blind.sum() // 2] + 0.5) / blind.shape * (surface.height_mm, surface.width_mm)
    )
    return [
        f"No camera sees {max(blind.mean(), 0.001):.1%} of the surface, near ({x_mm:.0f}, {y_mm:.0f}) mm. "
        "Aim one there, or check --margin."
    ]

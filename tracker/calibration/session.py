"""One pass over the targets, from the first press to the finished calibration."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tracker.binarize.contract import Backend
from tracker.calibration.file import Calibration, CameraCalibration, Sample, encode_thumbnail
from tracker.calibration.fit import FEWEST_TARGETS, FEWEST_WITH_LENS, fit_camera, spans_area
from tracker.calibration.lens_file import load_lens
from tracker.calibration.presses import Press, PressFinder, Spot
from tracker.calibration.targets import Grid
from tracker.config import Config, Surface
from tracker.errors import InputError
from tracker.geometry.lens import Lens
from tracker.types import Shot

RECORDED_HOLD_S = 0.2
LIVE_HOLD_S = 0.5
SAME_PLACE_CORES = 2  # a press this near the one before is the same target again
GLIMPSE_SHARE = 0.25
POOR_MM = 3


class Result(NamedTuple):
    calibration: Calibration
    notes: list[str]  # slips that were mended
    faults: list[str]  # reasons not to use it
    gaps: list[str]  # what no camera sees
    left_out: dict[tuple[float, float], float]  # by how many millimetres each dropped target was missed


class Session:
    def __init__(self, config: Config, grid: Grid, backend: Backend, hold_s: float) -> None:
        self.config, self.grid = config, grid
        self._lenses = {
            index: load_lens(Path(each.lens)) for index, each in enumerate(config.camera) if each.lens
        }
        self.finder = PressFinder(config, backend, hold_s)
        self.presses: list[Press] = []
        self.notes: list[str] = []
        self._cameras, self._t, self._undone_at = 0, 0.0, -math.inf

    @property
    def complete(self) -> bool:
        return len(self.presses) >= len(self.grid)

    def process(self, shot: Shot) -> bool:
        """Return whether this shot ended a press."""
        self._cameras, self._t = len(shot.frames), max(shot.times)
        return self._add(self.finder.process(shot))

    def undo(self) -> None:
        """Forget the last press, and any that has begun: that one was aimed at the next target."""
        del self.presses[-1:]
        self._undone_at = self._t

    def finish(self) -> Result:
        self._add(self.finder.flush())
        grid = self.grid
        if len(self.presses) != len(grid):
            raise InputError(
                f"Found {len(self.presses)} touches, and a {grid.columns}x{grid.rows} grid "
                f"has {len(grid)} targets. Check --grid, detection.polarity, and that no camera is missing. "
                "Touch each target once, with one finger, for half a second."
            )
        left_out: dict[int, float] = {}
        cameras = tuple(self._fit(index, left_out) for index in range(self._cameras))
        calibration = Calibration(surface=self.config.surface, cameras=cameras)
        notes = [
            f"Left out {grid.name(index)}: it was missed by {mm:.0f} mm."
            for index, mm in sorted(left_out.items())
        ]
        faults = [
            f'Camera "{self.config.camera_name(index)}" fits poorly, to {camera.error_mm:.1f} mm. '
            "Check the size of the surface, the grid (columns first) and the order of the touches."
            for index, camera in enumerate(cameras)
            if camera.error_mm > POOR_MM
        ]
        gaps = [] if faults else _blind_parts(cameras, self.config.surface)
        targets_mm = grid.targets_mm(self.config.surface)
        missed = {targets_mm[index]: mm for index, mm in left_out.items()}
        return Result(calibration, self.notes + notes, faults, gaps, missed)

    def _add(self, press: Press | None) -> bool:
        if press is None or press.start <= self._undone_at:
            return False
        if press.strength < _faintest(each.strength for each in self.presses):
            return False
        if self.presses and press.is_at_once_with(self.presses[-1]):  # a camera was late to see the lift
            for camera, spot in press.spots.items():
                self.presses[-1].add(camera, spot)
            return False
        if self.presses and _same_place(press, self.presses[-1]):
            self.presses.pop()
            self.notes.append(f"Took the second of two touches on {self.grid.name(len(self.presses))}.")
        self.presses.append(press)
        return True

    def _fit(self, camera: int, left_out: dict[int, float]) -> CameraCalibration:
        spots = {
            index: press.spots[camera] for index, press in enumerate(self.presses) if camera in press.spots
        }
        faintest = _faintest(spot.strength for spot in spots.values())
        spots = {index: spot for index, spot in spots.items() if spot.strength > faintest}
        targets_mm = np.array(self.grid.targets_mm(self.config.surface))[list(spots)]
        lens = self._lenses.get(camera)
        fewest = FEWEST_WITH_LENS if lens else FEWEST_TARGETS
        if len(spots) < fewest or not spans_area(targets_mm):
            raise InputError(
                f'Camera "{self.config.camera_name(camera)}" saw {len(spots)} targets. It needs {fewest}, '
                "with two or more off any one line. Use a finer --grid, or check where it points."
            )
        lens_known = lens.as_lens(self.finder.watchers[camera].size) if lens else None
        try:
            return self._fit_spots(camera, spots, lens_known, left_out)
        except ValueError as error:  # no solution, or one that is not finite
            raise InputError(
                f'No mapping fits what camera "{self.config.camera_name(camera)}" saw. '
                "Check the grid and the order of the touches."
            ) from error

    def _fit_spots(
        self, camera: int, spots: dict[int, Spot], lens: Lens | None, left_out: dict[int, float]
    ) -> CameraCalibration:
        watcher = self.finder.watchers[camera]
        targets_mm = np.array(self.grid.targets_mm(self.config.surface))[list(spots)]
        pixels = np.array([spot[:2] for spot in spots.values()])
        fit = fit_camera(watcher.size, pixels, targets_mm, lens)
        samples = []
        pitches_mm = fit.mapping.pitch_mm(*pixels.T)
        for n, (index, spot) in enumerate(spots.items()):
            if not fit.kept[n]:
                left_out[index] = float(fit.errors_mm[n])
                continue
            sample = Sample(
                target=index + 1,
                target_mm=targets_mm[n].tolist(),
                centre_px=pixels[n].round(3).tolist(),
                strength=round(spot.strength, 2),
                core_mm=round(spot.core_px * pitches_mm[n], 2) or 0.01,
                error_mm=round(fit.errors_mm[n], 3),
            )
            samples.append(sample)
        thumbnail = encode_thumbnail(watcher.thumbnail)
        return CameraCalibration(mapping=fit.mapping, samples=tuple(samples), thumbnail=thumbnail)


def calibrate_recorded(shots: Iterable[Shot], config: Config, grid: Grid, backend: Backend) -> Result:
    session = Session(config, grid, backend, RECORDED_HOLD_S)
    for shot in shots:
        session.process(shot)
    return session.finish()


def _faintest(strengths: Iterable[float]) -> float:
    """What is much fainter than the usual press is a knuckle, in the glow of the hand."""
    return GLIMPSE_SHARE * float(np.percentile([0, *strengths], 75))


def _same_place(a: Press, b: Press) -> bool:
    shared = [(a.spots[camera], b.spots[camera]) for camera in a.spots.keys() & b.spots.keys()]
    return bool(shared) and all(math.dist(p[:2], q[:2]) < SAME_PLACE_CORES * p.core_px for p, q in shared)


def _blind_parts(cameras: tuple[CameraCalibration, ...], surface: Surface) -> list[str]:
    shape = (math.ceil(surface.height_mm / 15), math.ceil(surface.width_mm / 15))  # cells a finger wide
    seen = np.zeros(shape, bool)
    for camera in cameras:
        x_mm, y_mm = camera.mapping.to_mm(
            *np.meshgrid(*(np.linspace(0, n - 1, 600) for n in camera.mapping.size))
        )
        bounds = ((0, surface.height_mm), (0, surface.width_mm))
        seen |= np.histogram2d(y_mm.ravel(), x_mm.ravel(), shape, bounds)[0] > 0
    if seen.all():
        return []
    row, column = np.argwhere(~seen)[np.count_nonzero(~seen) // 2]
    x_mm, y_mm = (column + 0.5) * surface.width_mm / shape[1], (row + 0.5) * surface.height_mm / shape[0]
    return [
        f"No camera sees {max(1 - seen.mean(), 0.001):.1%} of the surface, near ({x_mm:.0f}, {y_mm:.0f}) mm. "
        "Aim one there, or check --margin."
    ]

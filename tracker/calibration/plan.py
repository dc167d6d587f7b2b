"""Which targets a pass asks for, and which cameras it fits to them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from tracker.calibration.file import Calibration, CameraCalibration, rig_of
from tracker.calibration.fit import FEWEST_TARGETS, FEWEST_WITH_LENS
from tracker.calibration.targets import Grid
from tracker.config import Config
from tracker.errors import InputError
from tracker.support.words import counted
from tracker.types import Array

ON_THE_HULL_MM = 5  # half a fingertip: the outer targets themselves count as inside
CORNERS = (-1 - 1j, 1 - 1j, -1 + 1j, 1 + 1j)


class Plan(NamedTuple):
    """One pass. The cameras that it does not fit stay as they are in `earlier`."""

    config: Config
    grid: Grid
    order: Sequence[int]  # of the grid's targets
    cameras: Sequence[int]
    earlier: Calibration | None = None
    realign: bool = False  # the lenses stay too, and only a movement is fitted


def whole_pass(config: Config, grid: Grid, count: int) -> Plan:
    return Plan(config, grid, range(len(grid)), range(count))


def partial_pass(
    config: Config, grid: Grid, earlier: Calibration, cameras: Sequence[int], realign: bool
) -> Plan:
    """A camera is fitted to the targets in and next to its old view, or realigned to four at its corners."""
    config = rig_of(config, earlier).config
    targets_mm, order = np.array(grid.targets_mm(config.surface)) @ [1, 1j], set[int]()
    cell_mm = abs(targets_mm[[1, grid.columns]] - targets_mm[0]).max()
    for camera in cameras:
        near = np.flatnonzero(_seen(earlier.cameras[camera], targets_mm, 0 if realign else cell_mm))
        if realign and len(near):
            near = np.unique([near[(targets_mm[near] * np.conj(way)).real.argmax()] for way in CORNERS])
        if len(near) < len(CORNERS):
            raise InputError(_too_coarse(grid, config.camera_name(camera), len(near), len(CORNERS)))
        order.update(near.tolist())
    return Plan(config, grid, sorted(order), cameras, earlier, realign)


def coarseness(plan: Plan, count: int, earlier: Calibration | None) -> str | None:
    """Say so if a camera will probably see too few targets. If it surely will, that is an error."""
    grid, config = plan.grid, plan.config
    along, across = (grid.columns, grid.rows)[
        :: 1 if config.display.width_mm > config.display.height_mm else -1
    ]
    targets_mm, doubt = np.array(grid.targets_mm(config.surface)) @ [1, 1j], None
    for camera in () if plan.realign else plan.cameras:
        name, fewest = config.camera_name(camera), fewest_for(config, camera)
        if len(plan.order) < fewest:
            raise InputError(_too_coarse(grid, name, len(plan.order), fewest))
        likely = math.ceil(along / count) * across
        if earlier and len(earlier.cameras) == count:
            likely = max(likely, _seen(earlier.cameras[camera], targets_mm, 0).sum())
        if likely < fewest:
            doubt = doubt or _too_coarse(grid, name, likely, fewest)
    return doubt


def fewest_for(config: Config, camera: int) -> int:
    return FEWEST_WITH_LENS if config.camera_at(camera).lens else FEWEST_TARGETS


def _seen(camera: CameraCalibration, targets_mm: Array, beyond_mm: float) -> Array:
    if not camera.samples:
        return np.ones(len(targets_mm), bool)
    hull = cv2.convexHull(np.array([sample.target_mm for sample in camera.samples], np.float32))
    inside_mm = [cv2.pointPolygonTest(hull, (each.real, each.imag), True) for each in targets_mm.tolist()]
    return np.array(inside_mm) > -beyond_mm - ON_THE_HULL_MM


def _too_coarse(grid: Grid, name: str, seen: int, fewest: int) -> str:
    return (
        f'A {grid.columns}x{grid.rows} grid is too coarse: camera "{name}" would see about '
        f"{counted(seen, 'target')}, and it needs {fewest}. Use more columns or rows."
    )

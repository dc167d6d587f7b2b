"""The calibration file. `docs/formats.md` describes it."""

import statistics
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from tracker.config import Config, Surface
from tracker.errors import InputError
from tracker.geometry.finger_size import finger_mm_for
from tracker.geometry.light_settings import light_of
from tracker.geometry.mount import Mount
from tracker.geometry.rig import Rig
from tracker.support.contents import Contents
from tracker.support.files import Record, read_versioned
from tracker.support.saving import save
from tracker.support.writing import make_parent
from tracker.types import MAX_CAMERAS, Array


class CameraCalibration(Mount):
    """One camera's part of the file."""

    @property
    def knows_its_light(self) -> bool:
        return self.light is not None and None not in (self.light.exposure_ms, self.light.gain)

    def noting(self, config: Config, index: int) -> Self:
        """Fill in what it does not know of its light from this config."""
        known = self.light.model_dump(exclude_none=True) if self.light else {}
        return self.model_copy(update={"light": light_of(config, index, live=True).model_copy(update=known)})

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if np.linalg.matrix_rank(np.array(self.mapping.homography)) < 3:
            raise ValueError("its homography is singular")
        if self.thumbnail and self.empty_view() is None:
            raise ValueError("its thumbnail is not a picture")
        return self

    @property
    def error_mm(self) -> float:
        """Root mean square of the held-out errors."""
        return float(statistics.fmean(sample.error_mm**2 for sample in self.samples) ** 0.5)


class Calibration(Record):
    """The whole file."""

    version: Literal[1, 2, 3] = 1  # 2 has a lens with a warp, and 3 a light
    surface: Surface
    cameras: tuple[CameraCalibration, ...] = Field(min_length=1, max_length=MAX_CAMERAS)

    @classmethod
    def of(cls, surface: Surface, cameras: tuple[CameraCalibration, ...]) -> Self:
        return cls(version=3, surface=surface, cameras=cameras)

    @property
    def finger(self) -> dict[str, object]:
        """The keys of `[detection]` that suit its presses."""
        polarity = {"polarity": light.polarity} if (light := self.cameras[0].light) else {}
        return {"finger_mm": finger_mm_for(self.widths_mm), **polarity}

    @property
    def widths_mm(self) -> list[float]:
        return [each.core_mm for camera in self.cameras for each in camera.samples]

    def to_json(self) -> bytes:
        return self.model_dump_json(indent=1, exclude_none=True).encode() + b"\n"


def rig_of(config: Config, calibration: Calibration | None, corrections: Mapping[int, Array] = {}) -> Rig:
    """Return the rig, on the surface that the calibration's millimetres were measured on."""
    if not calibration:
        return Rig(config)
    surface = calibration.surface
    if "surface" in config.model_fields_set and config.surface != surface:
        raise InputError(
            f"The calibration is for a surface of {surface.width_mm:g} x {surface.height_mm:g} mm, "
            f"and the config says {config.surface.width_mm:g} x {config.surface.height_mm:g}. "
            "Correct the config, or calibrate again."
        )
    return Rig(config.model_copy(update={"surface": surface}), calibration.cameras, corrections)


def load_calibration(path: Path) -> Calibration:
    return read_versioned(path, Calibration, "calibration", "Run `twintouch calibrate` again.")


def save_calibration(calibration: Calibration, path: Path) -> None:
    make_parent(path)
    save(path, calibration.to_json(), Contents.CALIBRATION)

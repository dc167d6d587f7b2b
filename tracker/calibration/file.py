"""The calibration file. `docs/formats.md` describes it."""

import base64
import logging
import statistics
from pathlib import Path
from typing import Literal, Self

import cv2
import numpy as np
from pydantic import Field, model_validator

from tracker.config import Config, Surface
from tracker.errors import InputError
from tracker.files import Record, make_parent, read_versioned, write_atomically
from tracker.geometry.mapping import Mapping
from tracker.types import MAX_CAMERAS, Array

log = logging.getLogger(__name__)

THUMBNAIL_SIZE = (64, 48)


class Sample(Record):
    """One target as one camera saw it."""

    target: int = Field(ge=1)
    target_mm: tuple[float, float]
    centre_px: tuple[float, float]
    strength: float = Field(gt=0)
    core_mm: float = Field(gt=0)
    error_mm: float = Field(ge=0)  # by a fit that was not shown this target


class CameraCalibration(Record):
    mapping: Mapping
    samples: tuple[Sample, ...] = ()
    thumbnail: str = ""  # the empty view: a PNG in base64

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

    @property
    def core_mm(self) -> float | None:
        return statistics.median(sample.core_mm for sample in self.samples) if self.samples else None

    def empty_view(self) -> Array | None:
        png = np.frombuffer(base64.b64decode(self.thumbnail), np.uint8)
        return cv2.imdecode(png, cv2.IMREAD_GRAYSCALE) if png.size else None

    def finger_strength(self, x_px: Array, y_px: Array) -> Array | None:
        """Return how strongly a finger responds at these pixels.

        A smooth fit follows vignetting and pixel size, and not how hard each target was pressed.
        """
        if not self.samples:
            return None

        def terms(x: Array, y: Array) -> Array:
            u, v = x / self.mapping.size[0] - 0.5, y / self.mapping.size[1] - 0.5
            return np.stack([np.ones_like(u), u, v, u * u + v * v], axis=-1)

        logs = np.log([sample.strength for sample in self.samples])
        seen = terms(*np.array([sample.centre_px for sample in self.samples]).T)
        fitted = terms(x_px, y_px) @ np.linalg.lstsq(seen, logs, rcond=None)[0]
        return np.asarray(np.exp(np.clip(fitted, logs.min() - 0.5, np.median(logs) + 0.3)))


class Calibration(Record):
    version: Literal[1] = 1
    surface: Surface
    cameras: tuple[CameraCalibration, ...] = Field(min_length=1, max_length=MAX_CAMERAS)

    def to_json(self) -> bytes:
        return self.model_dump_json(indent=1).encode() + b"\n"

    def applied_to(self, config: Config) -> Config:
        """Return the config with the surface that these millimetres were measured on."""
        if "surface" in config.model_fields_set and config.surface != self.surface:
            raise InputError(
                f"The calibration is for a surface of {self.surface.width_mm:g} x {self.surface.height_mm:g} "
                f"mm, and the config says {config.surface.width_mm:g} x {config.surface.height_mm:g}. "
                "Correct the config, or calibrate again."
            )
        return config.model_copy(update={"surface": self.surface})


def thumbnail_of(frame: Array) -> Array:
    return np.asarray(cv2.resize(frame, THUMBNAIL_SIZE, interpolation=cv2.INTER_AREA))


def encode_thumbnail(thumbnail: Array) -> str:
    return base64.b64encode(cv2.imencode(".png", thumbnail)[1]).decode()


def load_calibration(path: Path) -> Calibration:
    return read_versioned(path, Calibration, "calibration", "Run `twintouch calibrate` again.")


def save_calibration(calibration: Calibration, path: Path) -> None:
    """Write the file, and keep the one that it replaces beside it."""
    make_parent(path)
    if path.is_file():
        earlier = path.with_name(path.name + ".previous")
        write_atomically(earlier, path.read_bytes())
        log.info("The earlier calibration is kept as %s.", earlier)
    write_atomically(path, calibration.to_json())

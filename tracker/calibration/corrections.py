"""The file beside a calibration that says how its cameras have moved since. See `docs/formats.md`."""

import hashlib
import os
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import Field, field_validator

from tracker.calibration.file import Calibration
from tracker.errors import InputError, NewerFile
from tracker.geometry.mapping import Row
from tracker.support.files import Record, read_versioned
from tracker.support.writing import write_atomically
from tracker.types import Array


class Correction(Record):
    """How one camera has moved."""

    camera: int = Field(ge=1)
    matrix: tuple[Row, Row, Row]
    moved_mm: float = Field(ge=0)
    at: datetime

    @field_validator("matrix")
    @classmethod
    def _is_a_movement(cls, matrix: tuple[Row, Row, Row]) -> object:
        if np.linalg.det(matrix) < 0.25:
            raise ValueError("is no movement of a camera")
        return matrix


class Corrections(Record):
    """The whole file."""

    version: Literal[1] = 1
    calibration: str  # the digest of the one that it belongs to
    paused: bool = False  # by an undo, which would otherwise be undone within seconds
    cameras: tuple[Correction, ...] = ()

    @property
    def matrices(self) -> dict[int, Array]:
        """By the camera's index."""
        return {each.camera - 1: np.array(each.matrix) for each in self.cameras}

    def to_json(self) -> bytes:
        return self.model_dump_json(indent=1).encode() + b"\n"

    def updated(self, matrices: Mapping[int, Array], moved_mm: Mapping[int, float]) -> Self:
        """Return these, with the present time on those that are new."""
        now, before = (
            datetime.now().astimezone().replace(microsecond=0),
            {each.camera: each for each in self.cameras},
        )
        cameras = [
            Correction(
                camera=index + 1, matrix=matrix.tolist(), moved_mm=round(moved_mm.get(index, 0), 1), at=now
            )
            for index, matrix in sorted(matrices.items())
        ]
        same = {
            old.camera: old for new in cameras if (old := before.get(new.camera)) and old.matrix == new.matrix
        }
        return self.model_copy(update={"cameras": tuple(same.get(each.camera, each) for each in cameras)})


def corrections_path(calibration_path: Path) -> Path:
    return calibration_path.with_name(f"{calibration_path.stem}-corrections.json")


def no_corrections(calibration: Calibration) -> Corrections:
    homographies = np.array([camera.mapping.homography for camera in calibration.cameras], "<f8")
    return Corrections(calibration=hashlib.sha256(homographies.tobytes()).hexdigest()[:16])


def load_corrections(calibration: Calibration, calibration_path: Path) -> Corrections:
    """Those of an earlier calibration do not count."""
    path, none = corrections_path(calibration_path), no_corrections(calibration)
    if not os.access(path, os.F_OK):
        return none
    stored = _read(path)
    known = tuple(each for each in stored.cameras if each.camera <= len(calibration.cameras))
    return stored.model_copy(update={"cameras": known}) if stored.calibration == none.calibration else none


def save_corrections(corrections: Corrections, calibration_path: Path) -> None:
    """A later release's file stays as it is, for when that release is back."""
    try:
        _read(path := corrections_path(calibration_path))
    except InputError as error:
        if isinstance(error, NewerFile):
            raise
    write_atomically(path, corrections.to_json())


def _read(path: Path) -> Corrections:
    return read_versioned(path, Corrections, "list of corrections", "Delete it: they are found again.")


def carry_corrections(before: Calibration, after: Calibration, calibration_path: Path) -> None:
    """Keep those of the cameras that a new calibration has left as they were."""
    kept = {
        n + 1 for n, (old, new) in enumerate(zip(before.cameras, after.cameras, strict=False)) if old == new
    }
    stored = load_corrections(before, calibration_path)
    if cameras := tuple(each for each in stored.cameras if each.camera in kept):
        save_corrections(no_corrections(after).model_copy(update={"cameras": cameras}), calibration_path)

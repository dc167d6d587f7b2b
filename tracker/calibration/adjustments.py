"""What was set on the page. It is stored beside the calibration, and laid over the config."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, field_validator

from tracker.config import Config, Exposure, Gain, Polarity, Region
from tracker.support.contents import Contents
from tracker.support.files import Record, read_versioned
from tracker.support.saving import save
from tracker.support.words import printable
from tracker.support.writing import make_parent, write_atomically

Override = dict[str, Any]


class CameraAdjustments(Record):
    """Keys of one `[[camera]]`."""

    exposure_ms: Exposure | None = None
    gain: Gain | None = None
    ignore: tuple[Region, ...] | None = None

    @property
    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_none=True)


class Adjustments(Record):
    """The whole file. `docs/formats.md` describes it."""

    version: Literal[1] = 1
    polarity: Polarity | None = None
    cameras: dict[str, CameraAdjustments] = Field(default_factory=dict)  # by name

    @field_validator("cameras")
    @classmethod
    def _by_shown_name(cls, cameras: dict[str, CameraAdjustments]) -> object:
        return {printable(name): each for name, each in cameras.items()}

    def over(self, config: Config) -> Config:
        cameras = [
            camera.model_copy(update=self._of(config.camera_name(index)).given)
            for index, camera in enumerate(config.camera)
        ]
        config = config.with_detection(polarity=self.polarity) if self.polarity else config
        return config.model_copy(update={"camera": cameras})

    def overrides(self, config: Config) -> list[Override]:
        """Return each value that wins over this config's."""
        found: list[tuple[str | None, str, object, object]] = []
        if self.polarity:
            found.append((None, "polarity", self.polarity, config.detection.polarity))
        for index, camera in enumerate(config.camera):
            name = config.camera_name(index)
            found += [(name, key, value, getattr(camera, key)) for key, value in self._of(name).given.items()]
        return [dict(zip(("camera", "key", "value", "config"), each, strict=True)) for each in found]

    def with_polarity(self, polarity: Polarity) -> Self:
        return self.model_copy(update={"polarity": polarity})

    def with_cameras(self, names: Iterable[str], values: Mapping[str, object]) -> Self:
        changed = {
            name: CameraAdjustments.model_validate(self._of(name).given | dict(values)) for name in names
        }
        return self.model_copy(update={"cameras": self.cameras | changed})

    def to_json(self) -> bytes:
        """Return nothing if nothing is set."""
        return (
            b""
            if self == Adjustments()
            else self.model_dump_json(indent=1, exclude_none=True).encode() + b"\n"
        )

    def _of(self, name: str) -> CameraAdjustments:
        return self.cameras.get(name, CameraAdjustments())


def adjustments_path(calibration_path: Path) -> Path:
    return calibration_path.with_name(f"{calibration_path.stem}-adjustments.json")


def load_adjustments(calibration_path: Path | None) -> Adjustments:
    if not (calibration_path and calibration_path.name):
        return Adjustments()
    if not os.access(path := adjustments_path(calibration_path), os.F_OK):
        return Adjustments()
    return read_versioned(path, Adjustments, "list of adjustments", "Delete it, and the config alone counts.")


def save_adjustments(adjustments: Adjustments, calibration_path: Path) -> None:
    """A reset sets the file aside."""
    make_parent(path := adjustments_path(calibration_path))
    if text := adjustments.to_json():
        write_atomically(path, text)
    else:
        save(path, None, Contents.ADJUSTMENTS)

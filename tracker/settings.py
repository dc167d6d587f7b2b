"""The one loader: a table's config, calibration, adjustments and corrections, as one value."""

import logging
import os
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

from tracker.calibration.adjustments import (
    Adjustments,
    Override,
    adjustments_path,
    load_adjustments,
)
from tracker.calibration.corrections import (
    Corrections,
    corrections_path,
    load_corrections,
    no_corrections,
)
from tracker.calibration.file import Calibration, load_calibration, rig_of
from tracker.config import Config, load_config
from tracker.errors import InputError
from tracker.geometry.rig import Rig
from tracker.support.saving import finish_saving
from tracker.support.writing import Files
from tracker.types import Size

log = logging.getLogger(__name__)

CONFIG, CALIBRATION = "config.toml", "calibration.json"  # their names in a recording

Need = Literal["required", "optional", "unused"]


@dataclass(frozen=True)
class Settings:
    """A config as it is written, its calibration, and what the page and the daemon have laid over them."""

    written: Config = field(default_factory=Config)
    calibration: Calibration | None = None
    adjustments: Adjustments = field(default_factory=Adjustments)
    corrections: Corrections | None = None

    @cached_property
    def config(self) -> Config:
        config = self.adjustments.over(self.written)
        if not (self.corrections and self.corrections.paused):
            return config
        return config.model_copy(update={"tracking": config.tracking.model_copy(update={"realign": False})})

    @property
    def overrides(self) -> list[Override]:
        return self.adjustments.overrides(self.written)

    @property
    def calibrated_sizes(self) -> list[Size]:
        return [camera.mapping.size for camera in self.calibration.cameras] if self.calibration else []

    def rig(self, cameras: int | None = None) -> Rig:
        """Return the rig, or say why these settings do not fit one of this many cameras."""
        rig = rig_of(self.config, self.calibration, self.corrections.matrices if self.corrections else {})
        if cameras is not None:
            rig.check(cameras)
        return rig

    def with_calibration(self, calibration: Calibration, path: Path | None) -> Self:
        """Take the corrections that are stored beside it too. They are found again, so they stop nothing."""
        corrections = no_corrections(calibration)
        try:
            corrections = load_corrections(calibration, path) if path else corrections
        except InputError as error:
            log.warning("%s", error)
        return replace(self, calibration=calibration, corrections=corrections)

    def with_light_noted(self) -> Self:
        """Take a calibration that does not say what light it was made in for one made in the present."""
        if not self.calibration or all(each.knows_its_light for each in self.calibration.cameras):
            return self
        cameras = tuple(each.noting(self.config, n) for n, each in enumerate(self.calibration.cameras))
        return replace(self, calibration=Calibration.of(self.calibration.surface, cameras))

    def files(self) -> Files:
        """Yield all of them, with no secret, by their names in a recording or a backup."""
        yield CONFIG, self.written.to_toml()
        if adjustments := self.adjustments.to_json():
            yield adjustments_path(Path(CALIBRATION)).name, adjustments
        if self.calibration:
            yield CALIBRATION, self.calibration.to_json()
        if self.corrections and (self.corrections.cameras or self.corrections.paused):
            yield corrections_path(Path(CALIBRATION)).name, self.corrections.to_json()


def load_settings(config: Path | None, calibration: Path | None, need: Need = "required") -> Settings:
    """`need` is for the calibration itself. The adjustments beside it always count."""
    if config:
        finish_saving(config)
    settings = Settings(load_config(config), adjustments=load_adjustments(calibration))
    if not calibration or need == "unused" or (need == "optional" and not os.access(calibration, os.F_OK)):
        return settings
    return settings.with_calibration(load_calibration(calibration), calibration)

"""The config and calibration that a command works with, from its flags and the usual places."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from tracker.calibration.adjustments import Adjustments, Override, load_adjustments, save_adjustments
from tracker.calibration.file import Calibration, load_calibration, rig_of
from tracker.capture.recording import CALIBRATION, Recorder
from tracker.config import Config, parse_config
from tracker.geometry.rig import Rig
from tracker.output.kinds import files_written
from tracker.runtime import places
from tracker.support.files import read_text, refuse_overwriting
from tracker.types import Size

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings:
    """A config as it is written, its text, its calibration, and what the page has laid over it."""

    written: Config
    config_text: str
    calibration: Calibration | None
    adjustments: Adjustments = field(default_factory=Adjustments)

    @cached_property
    def config(self) -> Config:
        return self.adjustments.over(self.written)

    @property
    def overrides(self) -> list[Override]:
        return self.adjustments.overrides(self.written)

    def recorder(self, folder: Path, cameras: int) -> Recorder:
        """Start a recording that holds these settings."""
        calibration_json = self.calibration.to_json() if self.calibration else b""
        recorder = Recorder(folder, cameras, self.config_text, calibration_json)
        save_adjustments(self.adjustments, folder / CALIBRATION)
        return recorder

    @property
    def calibrated_sizes(self) -> list[Size]:
        return [camera.mapping.size for camera in self.calibration.cameras] if self.calibration else []

    def rig(self, cameras: int) -> Rig:
        """Return the rig of this many cameras, or say why these settings do not fit it."""
        rig = rig_of(self.config, self.calibration)
        rig.expect(cameras)
        return rig


@dataclass(frozen=True)
class Flags:
    """Where a command's settings come from."""

    config: Path | None = None
    calibration: Path | None = None
    backend: str | None = None
    device: str | None = None
    outputs: Sequence[str] | None = None
    calibration_optional: bool = False
    config_only: bool = False
    foreign: bool = False  # the config is another machine's, so its device and outputs do not apply

    def in_usual_places(self) -> Self:
        config = self.config or places.find_config()
        log.info("Config: %s.", config or f"none at {places.user_config()} or {places.SERVICE_CONFIG}")
        if self.calibration:
            return replace(self, config=config)
        return replace(
            self, config=config, calibration=places.calibration_for(config), calibration_optional=True
        )

    def load(self) -> Settings:
        text = read_text(self.config, "config") if self.config else ""
        config = parse_config(text, self.config) if self.config else Config()
        if self.foreign:
            detection = config.detection.model_copy(update={"backend": "auto", "device": None})
            config = config.model_copy(update={"detection": detection}).with_targets([])
        config = config.with_backend(self.backend, self.device)
        if self.outputs is not None:
            config = config.with_targets(self.outputs)
        named = [Path(name) for camera in config.camera for name in (camera.path, camera.lens) if name]
        refuse_overwriting(files_written(config.output.targets), [self.config, self.calibration, *named])
        path = None if self.config_only else self.calibration
        absent = not path or (self.calibration_optional and not os.access(path, os.F_OK))
        calibration = load_calibration(path) if path and not absent else None
        return Settings(config, text, calibration, load_adjustments(self.calibration))

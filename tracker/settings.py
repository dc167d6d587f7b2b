"""The config and calibration that a command works with, from its flags and the usual places."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

from tracker import places
from tracker.calibration.file import Calibration, load_calibration
from tracker.config import Config, parse_config
from tracker.files import read_text, refuse_overwriting
from tracker.output.outputs import files_written

log = logging.getLogger(__name__)


class Settings(NamedTuple):
    config: Config
    config_text: str
    calibration: Calibration | None


@dataclass(frozen=True)
class Flags:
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
        named = [Path(name) for camera in config.camera for name in (camera.device, camera.lens) if name]
        refuse_overwriting(files_written(config.output.targets), [self.config, self.calibration, *named])
        path = None if self.config_only else self.calibration
        if not path or (self.calibration_optional and not os.access(path, os.F_OK)):
            return Settings(config, text, None)
        return Settings(config, text, load_calibration(path))

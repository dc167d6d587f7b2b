"""Where a command's settings come from: its flags, and the usual places."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from tracker.calibration.lesson_file import load_lesson
from tracker.config import Surface
from tracker.output.kinds import files_written, output_beside
from tracker.settings import Need, Settings, load_settings
from tracker.support import places
from tracker.support.saving import refuse_overwriting

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Flags:
    """What was given on the command line."""

    config: Path | None = None
    calibration: Path | None = None
    backend: str | None = None
    device: str | None = None
    outputs: Sequence[str] | None = None
    need: Need = "required"  # of the calibration
    foreign: bool = False  # the config is another machine's, so its device and outputs do not apply
    taught: bool = True  # or the lesson is left unread
    lesson: Path | None = None  # a recording's own. It counts if it is there, and no other is named
    surface: Surface | None = None

    def in_usual_places(self) -> Self:
        config = self.config or places.find_config()
        log.info("Config: %s.", config or f"none at {places.user_config()} or {places.SERVICE_CONFIG}")
        if self.calibration:
            return replace(self, config=config)
        need: Need = "unused" if self.need == "unused" else "optional"
        return replace(self, config=config, calibration=places.calibration_for(config), need=need)

    def load(self) -> Settings:
        settings = load_settings(self.config, self.calibration, self.need, self.taught)
        config = settings.written
        if self.taught and self.lesson and os.access(self.lesson, os.F_OK) and not config.detection.lesson:
            log.info("Lesson: %s.", self.lesson)
            settings = replace(settings, lesson=load_lesson(self.lesson))
        if self.surface:
            config = config.model_copy(update={"surface": self.surface})
        if self.foreign:
            config = config.with_detection(backend="auto", device=None).with_targets([])
        config = config.with_backend(self.backend, self.device)
        if self.outputs is not None:
            config = config.with_targets(self.outputs)
        elif self.config and config.output.targets:
            folder = self.config.absolute().parent
            config = config.with_targets([output_beside(folder, spec) for spec in config.output.targets])
        named = [Path(name) for camera in config.camera for name in (camera.path, camera.lens) if name]
        refuse_overwriting(files_written(config.output.targets), [self.config, self.calibration, *named])
        return replace(settings, written=config)

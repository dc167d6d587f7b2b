"""The one loader: a table's config, calibration, adjustments, corrections and lesson, as one value."""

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
from tracker.calibration.lesson_file import MOST_BYTES, Lesson, lesson_path, load_lesson
from tracker.config import Config, load_config
from tracker.detect.scorer import trained_scorer
from tracker.errors import InputError
from tracker.geometry.rig import Rig, Taught
from tracker.support.files import read_bytes
from tracker.support.saving import finish_saving
from tracker.support.writing import Files
from tracker.types import Size

log = logging.getLogger(__name__)

CONFIG, CALIBRATION, LESSON = "config.toml", "calibration.json", "calibration.lesson"  # in a recording

Need = Literal["required", "optional", "unused"]


@dataclass(frozen=True)
class Settings:
    """A config as it is written, its calibration, and what the page and the daemon have laid over them."""

    written: Config = field(default_factory=Config)
    calibration: Calibration | None = None
    adjustments: Adjustments = field(default_factory=Adjustments)
    corrections: Corrections | None = None
    lesson: Lesson | None = None

    @cached_property
    def config(self) -> Config:
        config = self.adjustments.over(self.written)
        given = config.detection.model_fields_set
        config = config.with_detection(
            **{key: each for key, each in self._measured.items() if key not in given}
        )
        note = self.lesson and self.lesson.in_use
        if note and not (self.calibration or "surface" in self.written.model_fields_set):
            config = config.model_copy(update={"surface": note.surface})
        if not (self.corrections and self.corrections.paused):
            return config
        return config.model_copy(update={"tracking": config.tracking.model_copy(update={"realign": False})})

    @property
    def _measured(self) -> dict[str, object]:
        """What the presses have shown of a finger. It counts where the config is silent."""
        if note := self.lesson and self.lesson.in_use:
            return {"polarity": note.polarity, "finger_mm": note.finger_mm}
        return self.calibration.finger if self.calibration else {}

    def is_left_open(self, key: str) -> bool:
        """Whether nobody has set this key of `[detection]`."""
        return key not in self.adjustments.over(self.written).detection.model_fields_set

    @property
    def must_relearn(self) -> bool:
        """Whether the lesson's weights come from other shipped ones."""
        note, shipped = self.lesson and self.lesson.in_use, trained_scorer()
        if not (self.lesson and note):
            return False
        return note.base != shipped.checksum or len(self.lesson.weights) != len(shipped.to_bytes())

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
        note = self.lesson and self.lesson.in_use
        if self.lesson and note and note.polarity == rig.config.detection.polarity and not self.must_relearn:
            return replace(
                rig, taught=Taught(self.lesson.weights, tuple(each.finger_grey for each in note.cameras))
            )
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
        yield from self.lesson_files()

    def lesson_files(self) -> Files:
        if self.lesson and os.access(self.lesson.path, os.R_OK):
            yield LESSON, read_bytes(self.lesson.path, "lesson", MOST_BYTES)


def lesson_place(config: Config, calibration: Path | None) -> Path | None:
    if config.detection.lesson:
        return Path(config.detection.lesson)
    return lesson_path(calibration) if calibration and calibration.name else None


def load_settings(
    config: Path | None, calibration: Path | None, need: Need = "required", taught: bool = True
) -> Settings:
    """`need` is for the calibration itself. The adjustments and the lesson beside it always count."""
    if config:
        finish_saving(config)
    settings = Settings(load_config(config), adjustments=load_adjustments(calibration))
    path = lesson_place(settings.written, calibration)
    if taught and path and (settings.written.detection.lesson or os.access(path, os.F_OK)):
        settings = replace(settings, lesson=load_lesson(path))
    if not calibration or need == "unused" or (need == "optional" and not os.access(calibration, os.F_OK)):
        return settings
    return settings.with_calibration(load_calibration(calibration), calibration)

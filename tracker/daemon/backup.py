"""All the files that make a table, in one. See `docs/formats.md`."""

import io
import os
import re
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Literal

from tracker.calibration.adjustments import adjustments_path
from tracker.calibration.corrections import corrections_path
from tracker.calibration.exam_file import NAME, certificates_in, exams_path
from tracker.calibration.lens_file import load_lens
from tracker.calibration.lesson_file import check_whole
from tracker.capture.live import devices_of
from tracker.config import load_config
from tracker.output.kinds import kind_of
from tracker.settings import CALIBRATION, CONFIG, LESSON, Settings, load_settings
from tracker.support.archives import pack
from tracker.support.files import Record, read_bytes
from tracker.version import version

HEADER = "backup.json"


class Header(Record):
    """What marks an archive as a backup, and lists what it must hold."""

    version: Literal[1, 2] = 1  # 2 has a lesson, or certificates
    twintouch: str
    made: datetime
    with_secrets: bool
    files: list[str]


def beside(calibration: Path) -> list[Path]:
    """Return it, and the files that belong to it."""
    return [calibration, adjustments_path(calibration), corrections_path(calibration)]


def lens_name(camera: int) -> str:
    return f"lens-{camera + 1}"


def make_backup(config: Path, calibration: Path) -> bytes:
    """Only what can be restored is backed up."""
    settings = load_settings(config, calibration, "optional")
    sources = {CONFIG: config}
    for stored, path in zip(beside(Path(CALIBRATION)), beside(calibration), strict=True):
        sources |= {stored.name: path} if os.access(path, os.F_OK) else {}
    files = {name: read_bytes(path, "file") for name, path in sources.items()}
    return _packed(
        settings, files | dict(settings.lesson_files()) | _certificates(exams_path(calibration)), True
    )


def backup_in_use(settings: Settings, config: Path | None, exams: Path) -> bytes:
    """It has no secret, and the calibration that is tracking, whatever has become of its file."""
    settings = replace(settings, written=load_config(config))
    return _packed(settings, dict(settings.files()) | _certificates(exams), False)


def check_coherent(settings: Settings) -> None:
    """Refuse what no daemon could start from, on any machine."""
    devices_of(config := settings.config)
    settings.rig(len(config.camera) or None)
    for spec in config.output.targets:
        kind_of(spec)


def _certificates(folder: Path) -> dict[str, bytes]:
    return {f"{each.name}.json": each.to_json() for each in certificates_in(folder)}


def _packed(settings: Settings, files: dict[str, bytes], with_secrets: bool) -> bytes:
    check_coherent(settings)
    if settings.lesson and LESSON in files:
        check_whole(settings.lesson.path)
    for index, camera in enumerate(settings.written.camera):
        if camera.lens:
            load_lens(Path(camera.lens), index)
            files[lens_name(index)] = read_bytes(Path(camera.lens), "lens")
    made = datetime.now().astimezone().replace(microsecond=0)
    header = Header(
        version=2 if any(each == LESSON or re.match(NAME, each) for each in files) else 1,
        twintouch=version(),
        made=made,
        with_secrets=with_secrets,
        files=list(files),
    )
    return pack({HEADER: header.model_dump_json(indent=1).encode(), **files}.items(), io.BytesIO()).read()

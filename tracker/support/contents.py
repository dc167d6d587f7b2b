"""What a file holds, so that a slip of a name does not put another thing in its place."""

import contextlib
import json
import zipfile
from enum import StrEnum
from pathlib import Path

from tracker.support.files import read_text


class Contents(StrEnum):
    """The files that a table lives on, or that cannot be made again."""

    CONFIG = "a config"
    CALIBRATION = "a calibration"
    ADJUSTMENTS = "the adjustments of a calibration"
    CORRECTIONS = "the corrections of a calibration"
    LENS = "a lens"
    BACKUP = "a backup with a calibration"
    BARE_BACKUP = "a backup with no calibration"
    REPORT = "a report"
    LESSON = "a lesson"

    def gives_way_to(self, new: "Contents | None") -> bool:
        return new is self or (self, new) == (Contents.BARE_BACKUP, Contents.BACKUP)


# The members of an archive, or the keys of a JSON file, that tell each. The first that fits counts.
MARKS = {
    Contents.REPORT: {"report.json"},
    Contents.LESSON: {"lesson.json"},
    Contents.BACKUP: {"backup.json", "calibration.json"},
    Contents.BARE_BACKUP: {"backup.json"},
    Contents.CALIBRATION: {"surface", "cameras"},
    Contents.LENS: {"focal_px", "distortion"},
}
ENDINGS = {
    Contents.CONFIG: ".toml",
    Contents.ADJUSTMENTS: "-adjustments.json",
    Contents.CORRECTIONS: "-corrections.json",
}


def contents_of(path: Path) -> Contents | None:
    """Return None for any other file, and for a damaged one."""
    names = _names_in(path)
    told = [each for each, marks in MARKS.items() if marks <= names]
    told += [each for each, ending in ENDINGS.items() if path.name.endswith(ending)]
    return told[0] if told else None


def _names_in(path: Path) -> set[str]:
    with contextlib.suppress(OSError, ValueError, RuntimeError, zipfile.BadZipFile):
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                return {name.rpartition("/")[2] for name in archive.namelist()}
        if isinstance(table := json.loads(read_text(path, "file")), dict):
            return set(table)
    return set()

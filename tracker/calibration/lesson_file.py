"""What a tracker needs of a lesson: its notes and its weights. `docs/formats.md` describes the file."""

import contextlib
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from tracker.config import Polarity, Surface
from tracker.geometry.light_settings import LightSettings
from tracker.support.archives import unpacked
from tracker.support.files import Record, read_bytes, read_versioned
from tracker.types import MAX_CAMERAS

HEADER, WEIGHTS = "lesson.json", "score.f32"
MOST_TAKES, MOST_BYTES = 8, 250_000_000  # a minute of two cameras has about 25 MB
REMEDY = "Put a copy back, such as its .previous, or delete it and teach again."
TAKE_NAMES = r"take-\d/(?:[\w-]{1,40}\.(?:jsonl?|toml|f32|txt)|camera-\d/\w{1,20}\.jpg)"


class Marks(Record):
    """Frames count if they have a finger or a touch, and are right if they have as many of each."""

    seconds: float = Field(ge=0)
    stray: int = Field(ge=0)
    frames: int = Field(ge=0)
    right: int = Field(ge=0)

    @property
    def share_right(self) -> float:
        return self.right / self.frames if self.frames else 1


class Look(Record):
    """How one camera saw the table."""

    pitch_mm: float = Field(gt=0)  # of a pixel
    empty_grey: float = Field(ge=0)
    finger_grey: float | None = Field(gt=0, le=1000)  # a usual fingertip's strength, if it had no calibration
    light: LightSettings


class Note(Record):
    """Of one take."""

    made: datetime
    surface: Surface
    polarity: Polarity
    finger_mm: float = Field(ge=3, le=40)
    cameras: tuple[Look, ...] = Field(min_length=1, max_length=MAX_CAMERAS)
    before: Marks  # of the part that was kept back
    after: Marks
    is_used: bool  # or the weights from before it were better, and stay
    base: str | None = Field(
        max_length=40
    )  # the checksum of the shipped weights that its own were fitted from


class Header(Record):
    """What marks an archive as a lesson."""

    version: Literal[1] = 1
    twintouch: str
    takes: tuple[Note, ...] = Field(min_length=1, max_length=MOST_TAKES)


class Lesson(NamedTuple):
    """It is in use as far as its last take that helped."""

    path: Path
    takes: tuple[Note, ...]
    weights: bytes  # after that take

    @property
    def in_use(self) -> Note | None:
        return next((each for each in reversed(self.takes) if each.is_used), None)


def lesson_path(calibration_path: Path) -> Path:
    return calibration_path.with_name(f"{calibration_path.stem}.lesson")


def take_name(index: int) -> str:
    return f"take-{index + 1}"


@contextlib.contextmanager
def opened(path: Path, names: str = TAKE_NAMES) -> Iterator[tuple[Header, Path]]:
    """Yield its header, and a temporary folder with those of its takes' files."""
    with unpacked(path, "lesson", HEADER, rf"lesson\.json|{names}", MOST_BYTES, REMEDY) as folder:
        yield read_versioned(folder / HEADER, Header, "lesson", REMEDY), folder


def check_whole(path: Path) -> None:
    """Loading it reads none of its pictures."""
    with opened(path):
        pass


def load_lesson(path: Path) -> Lesson:
    with opened(path, rf"take-\d/{WEIGHTS}") as (header, folder):
        used = [folder / take_name(n) / WEIGHTS for n, each in enumerate(header.takes) if each.is_used]
        weights = read_bytes(used[-1], "lesson") if used and used[-1].exists() else b""
    is_sound = len(weights) % 4 == 0 and np.isfinite(np.frombuffer(weights, "<f4")).all()
    return Lesson(path, header.takes, weights if is_sound else b"")  # they can be fitted again

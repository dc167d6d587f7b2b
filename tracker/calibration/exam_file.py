"""A table's certificates, and the folder that keeps them. `docs/formats.md` describes both."""

import logging
import re
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import Field

from tracker.config import Surface
from tracker.errors import InputError
from tracker.support.files import Record, read_versioned

log = logging.getLogger(__name__)

NAME = r"exam-\d{8}-\d{6}"
MOST_FAULTS = 500  # that are listed


class Figure(Record):
    """One measurement, beside its limit."""

    key: str
    name: str
    value: float | None  # or its part of the exam was skipped, or gave nothing to measure
    limit: float
    unit: str = ""
    is_floor: bool = False  # or the limit is the most that it may be

    @property
    def holds(self) -> bool:
        return self.value is not None and (
            self.value >= self.limit if self.is_floor else self.value <= self.limit
        )


class Fault(Record):
    """Its place is from 0 to 1 on the surface, and its time is that of the recording."""

    kind: Literal["miss", "ghost", "break"]
    key: str  # of the figure that counts it
    t: float | None
    x: float
    y: float
    reason: str


class Certificate(Record):
    """The whole file."""

    version: Literal[1] = 1
    table: str
    made: datetime
    twintouch: str
    is_simulated: bool
    is_taught: bool
    surface: Surface
    passed: bool
    touches: int = Field(ge=0)  # that were asked for
    figures: tuple[Figure, ...] = Field(max_length=100)
    faults: tuple[Fault, ...] = Field(max_length=MOST_FAULTS)
    advice: tuple[str, ...]  # the most pressing first
    doubts: tuple[str, ...]  # what it cannot tell

    @property
    def name(self) -> str:
        return name_at(self.made)

    def to_json(self) -> bytes:
        return self.model_dump_json(indent=1).encode() + b"\n"


def name_at(made: datetime) -> str:
    return f"exam-{made:%Y%m%d-%H%M%S}"


def exams_path(calibration_path: Path) -> Path:
    return calibration_path.with_name(f"{calibration_path.stem}-exams")


def load_certificate(path: Path) -> Certificate:
    return read_versioned(path, Certificate, "certificate", "Delete it, or copy it from a backup.")


def certificate_paths(folder: Path) -> list[Path]:
    """The oldest is first."""
    return sorted(each for each in folder.glob("*.json") if re.fullmatch(NAME, each.stem))


def certificates_in(folder: Path) -> list[Certificate]:
    """One that is damaged hides no other."""
    certificates = []
    for path in certificate_paths(folder):
        try:
            certificates.append(load_certificate(path))
        except InputError as error:
            log.warning("%s", error)
    return certificates

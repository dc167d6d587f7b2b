"""What the hands in a recording were asked to do. `docs/formats.md` describes the file."""

import itertools
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from tracker.errors import InputError
from tracker.support.files import Record, read_versioned
from tracker.types import Array

NAME = "prompts.json"
MOST_FINGERS, MOST_PROMPTS = 40, 500
LONGEST_S = 180  # of one take's prompts together. More would not be learnt in minutes on a small board

# With "fingers", somebody has looked at the pictures. The others were shown to a person, who may not comply.
Ask = Literal["fingers", "tap", "rest", "follow", "pair", "slide", "hover", "palm", "cup", "bare"]
Seconds = Annotated[float, Field(ge=0, le=1e7)]


class Prompt(Record):
    """From its start to its end, so many fingers should be down."""

    ask: Ask
    start: Seconds
    end: Seconds
    fingers: int = Field(default=0, ge=0, le=MOST_FINGERS)
    path_mm: tuple[tuple[float, float], ...] = Field(default=(), max_length=1000)  # of its dot, in even steps

    @model_validator(mode="after")
    def _goes_forwards(self) -> Self:
        if self.end <= self.start:
            raise ValueError("it ends before it starts")
        return self

    def __str__(self) -> str:
        return f"{self.start:g}-{self.end:g}:{self.fingers}"

    def dot_mm(self, times: Array) -> Array:
        path = np.array(self.path_mm) @ np.array([1, 1j])
        return np.asarray(np.interp(times, np.linspace(self.start, self.end, len(path)), path))


class Prompts(Record):
    """The whole file."""

    version: Literal[1] = 1
    prompts: tuple[Prompt, ...] = Field(min_length=1, max_length=MOST_PROMPTS)


def prompts_file(prompts: Iterable[Prompt]) -> tuple[str, bytes]:
    return NAME, Prompts(prompts=tuple(prompts)).model_dump_json(indent=1).encode()


def prompts_of(folder: Path) -> list[Prompt]:
    return list(read_versioned(folder / NAME, Prompts, "list of prompts", "Show the hands again.").prompts)


def since(start: float, prompts: Iterable[Prompt]) -> list[Prompt]:
    """Return them with times that count from this one."""
    return [
        each.model_copy(update={"start": max(each.start - start, 0), "end": each.end - start})
        for each in prompts
        if each.end > start
    ]


def told(spans: list[str]) -> list[Prompt]:
    """Read the values of `--fingers`."""
    if len(spans) > MOST_PROMPTS:
        raise InputError(f"--fingers may be given {MOST_PROMPTS} times, not {len(spans)}.")
    prompts = sorted(map(_parsed, spans), key=lambda each: each.start)
    for one, other in itertools.pairwise(prompts):
        if other.start < one.end:
            raise InputError(f"--fingers {one} and {other} overlap. Give each moment one count.")
    if (seconds := sum(each.end - each.start for each in prompts)) > LONGEST_S:
        raise InputError(
            f"--fingers cover {seconds:.0f} s, and may cover {LONGEST_S}. Choose the best parts."
        )
    return prompts


def _parsed(text: str) -> Prompt:
    time = r"\s*(\d{1,6}(?:\.\d*)?|\.\d+)\s*"
    found = re.fullmatch(rf"{time}-{time}:\s*(\d{{1,3}})\s*", text[:200], re.ASCII)
    if not found or float(found[1]) >= float(found[2]) or int(found[3]) > MOST_FINGERS:
        raise InputError(
            f"--fingers {text[:40]!r} should be FROM-TO:COUNT, such as 4.3-24.5:10. "
            f"FROM and TO are seconds, in that order, and COUNT is at most {MOST_FINGERS}."
        )
    return Prompt(ask="fingers", start=float(found[1]), end=float(found[2]), fingers=int(found[3]))

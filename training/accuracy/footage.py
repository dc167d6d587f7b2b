"""Real clips, replayed with no calibration and set against their labelled frames."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel, NonNegativeInt, PositiveFloat
from scipy.optimize import linear_sum_assignment

from training.accuracy.clips import read_labels, replayed
from training.accuracy.errors import REACH_MM

Places = list[tuple[float, float]]  # from 0 to 1


class Labels(BaseModel):
    """Of one clip. Other keys are ignored."""

    width_mm: PositiveFloat
    height_mm: PositiveFloat
    polarity: str = "bright"
    frames: dict[NonNegativeInt, Places]  # every fingertip that is down in these frames


class Counts(NamedTuple):
    """Ids are those of the whole clip, and the others those of its labelled frames."""

    labelled: int
    found: int
    false: int
    ids: int


def report(folder: Path, labels: Path) -> Iterator[str]:
    clips = read_labels(labels, Labels)
    yield "| Clip | Found | False | Ids |\n|---|--:|--:|--:|"
    for name, each in clips.items():
        counts = counts_of(folder / name, each)
        yield f"| {name} | {counts.found} of {counts.labelled} | {counts.false} | {counts.ids} |"


def counts_of(clip: Path, labels: Labels) -> Counts:
    lines = replayed(
        clip, (labels.width_mm, labels.height_mm), labels.polarity, max(labels.frames, default=0)
    )
    frames = [[each for each in line["touches"] if each["state"] != "up"] for line in lines]
    found = reported = 0
    for number, tips in labels.frames.items():
        touches = [(each["x"], each["y"]) for each in frames[number]]
        found, reported = found + _pairs(tips, touches, labels), reported + len(touches)
    ids = {each["id"] for touches in frames for each in touches}
    return Counts(sum(map(len, labels.frames.values())), found, reported - found, len(ids))


def _pairs(tips: Places, touches: Places, labels: Labels) -> int:
    """Return how many fingertips can each be given a touch of their own."""
    apart = np.reshape(tips, (-1, 1, 2)) - np.reshape(touches, (1, -1, 2))
    near = np.linalg.norm(apart * (labels.width_mm, labels.height_mm), axis=2) <= REACH_MM
    return int(near[linear_sum_assignment(near, maximize=True)].sum())

"""Real hands over time. While the same fingers stay down, each touch that begins or ends is a stray event."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, Field, NonNegativeInt, PositiveFloat

from training.accuracy.clips import read_labels, replayed

LANDING_FRAMES = 2  # at the start of a span, in which a finger may still go down


class Labels(BaseModel):
    """Of one clip. Other keys are ignored."""

    size_mm: tuple[PositiveFloat, PositiveFloat]
    polarity: str = "bright"
    # The first frame, the last, and the fingers that are down in all of them.
    spans: list[tuple[NonNegativeInt, NonNegativeInt, NonNegativeInt]] = Field(min_length=1)


class Counts(NamedTuple):
    """Frames count if they have a finger or a touch, and are right if they have as many of each."""

    seconds: float
    stray: int
    frames: int
    right: int

    def row(self, name: str) -> str:
        rate, share = 60 * self.stray / max(self.seconds, 1e-9), self.right / max(self.frames, 1)
        return f"| {name} | {self.seconds:.0f} | {self.stray} | {rate:.1f} | {share:.0%} |"


def report(folder: Path, labels: Path) -> Iterator[str]:
    counts = {name: counts_of(folder / name, each) for name, each in read_labels(labels, Labels).items()}
    yield "| Clip | Labelled seconds | Stray events | A minute | Frames right |\n|---|--:|--:|--:|--:|"
    yield from (each.row(name) for name, each in counts.items())
    yield Counts(*map(sum, zip((0, 0, 0, 0), *counts.values(), strict=True))).row("All")


def counts_of(clip: Path, labels: Labels) -> Counts:
    lines = replayed(clip, labels.size_mm, labels.polarity, max(max(span[:2]) for span in labels.spans))
    seconds, stray, rights = 0.0, 0, []
    for first, last, fingers in labels.spans:
        states = [[touch["state"] for touch in line["touches"]] for line in lines[first : last + 1]]
        seconds += lines[last]["t"] - lines[first]["t"]
        stray += sum(state != "move" for frame in states[LANDING_FRAMES:] for state in frame)
        downs = [len(frame) - frame.count("up") for frame in states]
        rights += [down == fingers for down in downs if down or fingers]
    return Counts(seconds, stray, len(rights), sum(rights))

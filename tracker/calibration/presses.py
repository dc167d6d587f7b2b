"""What calibration is given: a finger on each target, as each camera saw it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from tracker.types import Array, Size

GLIMPSE_SHARE = 0.25  # of a usual press's strength: a fainter one is not taken for a press


class EmptyView(NamedTuple):
    """One camera with no finger in it."""

    size: Size
    thumbnail: Array


class Spot(NamedTuple):
    """A resting finger in one camera, in pixels of the full frame."""

    x_px: float
    y_px: float
    strength: float
    core_px: float


@dataclass
class Press:
    """One finger on one target: a spot for each camera that saw it."""

    start: float
    end: float
    spots: dict[int, Spot] = field(default_factory=dict)
    asked: int = 0  # the target whose turn it was, by counting

    @property
    def strength(self) -> float:
        return max(spot.strength for spot in self.spots.values())

    def add(self, camera: int, spot: Spot) -> None:
        if camera not in self.spots or spot.strength > self.spots[camera].strength:
            self.spots[camera] = spot

    def is_at_once_with(self, other: "Press") -> bool:
        shared_s = min(self.end, other.end) - max(self.start, other.start)
        return 4 * shared_s > max(self.end, other.end) - min(self.start, other.start)


def faintest(strengths: Iterable[float]) -> float:
    """What is much fainter than the usual press is a knuckle, in the glow of the hand."""
    return GLIMPSE_SHARE * float(np.percentile([0, *strengths], 75))

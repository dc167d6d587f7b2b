"""The grid of targets."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from tracker.config import WHOLE, Region, Surface
from tracker.errors import InputError

NEAREST_RIM = 0.75  # on a round table, some target of any usable grid lies farther out
ROUND_SHARE = 0.85  # of the targets within its rim are touched. A grid that is read askew has about 0.7


def parse_pair(text: str, option: str, example: str) -> tuple[int, int]:
    """Read two whole numbers joined by an x."""
    if not (found := re.fullmatch(r"(\d{1,5})[xX](\d{1,5})", text.strip())):
        raise InputError(f'{option} takes two numbers like {example}, not "{text}".')
    return int(found[1]), int(found[2])


@dataclass(frozen=True)
class Grid:
    """Targets in columns and rows, `margin` in from each edge of a region of the surface."""

    columns: int = 9
    rows: int = 5
    margin: float = 0.05
    region: Region = WHOLE

    def __post_init__(self) -> None:
        if not (2 <= self.columns <= 30 and 2 <= self.rows <= 30):
            raise InputError(f"A grid has 2 to 30 columns and rows, not {self.columns}x{self.rows}.")
        if not 0 <= self.margin <= 0.4:
            raise InputError(f"The margin is a share of the surface from 0 to 0.4, not {self.margin}.")

    def __len__(self) -> int:
        return self.columns * self.rows

    def shares(self) -> list[tuple[float, float]]:
        """Return the targets in the order of touching, from 0 to 1 across and down the region."""
        across, down = (
            np.linspace(self.margin, 1 - self.margin, n).tolist() for n in (self.columns, self.rows)
        )
        return [(x, y) for y in down for x in across]

    def targets_mm(self, surface: Surface) -> list[tuple[float, float]]:
        left, top, right, bottom = self.region
        return [
            ((left + x * (right - left)) * surface.width_mm, (top + y * (bottom - top)) * surface.height_mm)
            for x, y in self.shares()
        ]

    def radii(self) -> list[float]:
        """Return how far out each target is. At 1 it is on the rim of a round or oval table."""
        return [2 * math.hypot(x - 0.5, y - 0.5) for x, y in self.shares()]

    def round_table(self, touched: Collection[int]) -> set[int] | None:
        """Return the targets that can be touched, if these are those of a table with no corners."""
        radii = self.radii()
        rim = max((radii[target] for target in touched), default=0) + 1e-6
        inside = {target for target, radius in enumerate(radii) if radius < rim}
        is_round = NEAREST_RIM < rim < 1 + 1e-5 < radii[0] and len(touched) >= ROUND_SHARE * len(inside)
        return inside if is_round else None

    def name(self, index: int) -> str:
        return f"target {index + 1} (row {index // self.columns + 1}, column {index % self.columns + 1})"

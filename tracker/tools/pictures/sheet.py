"""Sheets of tags to print, as SVG in millimetres."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from tracker.markers.family import Family
from tracker.support.files import read_bytes

PAGE_MM = 210, 279  # what both A4 and US Letter hold
MARGIN_MM, GAP_MM, LABEL_MM, FOOT_MM = 10, 3, 6, 18
RULER_MM = 100
ADVICE = "Cut along the grey lines."  # on every page, of any release


def is_sheet(path: Path) -> bool:
    return path.is_file() and ADVICE.encode() in read_bytes(path, "page")


class Sheets:
    """Each tag has a cell of paper round it, a line to cut along, and its number above its top edge."""

    def __init__(self, family: Family, size_mm: float) -> None:
        self._family, self._size_mm, self._cell_mm = family, size_mm, size_mm / family.cells
        self._paper_mm = size_mm + 2 * self._cell_mm
        needed_mm = np.array([0, LABEL_MM + FOOT_MM]) + self._paper_mm + 2 * MARGIN_MM
        self.page_mm = tuple(np.maximum(PAGE_MM, np.ceil(needed_mm)).astype(int).tolist())
        self._step_mm = np.array([0, LABEL_MM]) + self._paper_mm + GAP_MM
        self._columns, self._rows = (1 + (self.page_mm - needed_mm) // self._step_mm).astype(int).tolist()

    def pages(self, markers: Sequence[int]) -> Iterator[str]:
        (width, height), room = self.page_mm, self._columns * self._rows
        for first in range(0, len(markers), room):
            yield "\n".join([
                f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" '
                f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="3">',
                "<style>@page { margin: 0 }</style>",
                f'<rect width="{width}" height="{height}" fill="white"/>',
                *(self._tag(*each) for each in enumerate(markers[first : first + room])),
                self._ruler(),
                "</svg>\n",
            ])  # fmt: skip

    def _tag(self, place: int, marker: int) -> str:
        x, y = MARGIN_MM + self._step_mm * divmod(place, self._columns)[::-1]
        cells = np.argwhere(~self._family.pattern(marker)) + 1
        ink = "".join(f"M{column} {row}h1v1h-1z" for row, column in cells)  # one path leaves no seams
        return (
            f'<g transform="translate({x:g} {y + LABEL_MM:g})">'
            f'<text x="{self._paper_mm / 2:g}" y="-1.5" text-anchor="middle">{marker} &#8593;</text>'
            f'<rect width="{self._paper_mm:g}" height="{self._paper_mm:g}" fill="none" stroke="silver" '
            f'stroke-width="0.15"/><path transform="scale({self._cell_mm:g})" d="{ink}"/></g>'
        )

    def _ruler(self) -> str:
        ticks = "".join(f"M{mm} 0v{-2 - 2 * (mm % 50 == 0)}" for mm in range(0, RULER_MM + 1, 10))
        return (
            f'<g transform="translate({MARGIN_MM} {self.page_mm[1] - MARGIN_MM - 10})">'
            f'<path d="M0 0h{RULER_MM}{ticks}" stroke="black" stroke-width="0.25"/>'
            f'<text y="4.5">This line must be {RULER_MM} mm long. If it is not, print at 100 %.</text>'
            f'<text y="9">Family {self._family.name}, size {self._size_mm:g} mm. {ADVICE} '
            "The arrow marks the top edge.</text></g>"
        )

"""Which grid was shown. No fit can tell a wrong margin: it only stretches the surface.

So the picture of the targets carries its grid, as a comment in its PNG, and calibration takes it from there.
"""

import re
import zlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from tracker.calibration.targets import Grid, parse_pair
from tracker.config import Config
from tracker.errors import InputError

PICTURE = "targets.png"
AFTER_HEADER = 33  # bytes: a PNG's signature and its first chunk
LABEL = re.compile(rb"tEXtComment\0twintouch --grid (\d\d?)x(\d\d?) --margin (\d[\d.e-]{0,24}\d|\d);")


def labelled(png: bytes, grid: Grid) -> bytes:
    chunk = f"tEXtComment\0twintouch --grid {grid.columns}x{grid.rows} --margin {grid.margin};".encode()
    framed = (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
    return png[:AFTER_HEADER] + framed + png[AFTER_HEADER:]


def grid_in(picture: Path) -> Grid | None:
    try:
        with picture.open("rb") as file:
            label = LABEL.search(file.read(256))
        return Grid(int(label[1]), int(label[2]), float(label[3])) if label else None
    except (OSError, ValueError):
        return None


def grid_shown(
    size: str | None, margin: float | None, pictures: Iterable[Path], config: Config
) -> tuple[Grid, Path | None]:
    """Return the grid of the first picture of this size, and that picture; else the flags' or config's."""
    sides = parse_pair(size, "--grid", "9x5") if size else None
    for picture in pictures:
        if (grid := grid_in(picture)) and sides in (None, (grid.columns, grid.rows)):
            if margin not in (None, grid.margin):
                raise InputError(
                    f"The targets in {picture.resolve()} have --margin {grid.margin:g}, not {margin:g}. "
                    "Leave --margin out. If others were shown, name them with --targets, or delete these."
                )
            return replace(grid, region=config.output.region), picture
    columns, rows = sides or config.calibration.grid
    return Grid(columns, rows, Grid.margin if margin is None else margin), None

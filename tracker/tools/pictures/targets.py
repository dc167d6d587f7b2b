"""The calibration targets to show on the display, and the errors at them afterwards."""

import cv2
import numpy as np

from tracker.calibration.shown import labelled
from tracker.calibration.solve import Result
from tracker.calibration.targets import Grid
from tracker.tools.pictures.drawing import BAD, DIM, FAIR, GOOD, INK, PANEL, canvas, circle, label, line, png
from tracker.types import Size

ERRORS_WIDTH_PX, BORDER_PX = 1200, 60


def targets_png(grid: Grid, size: Size) -> bytes:
    """It is dark, so that a projector adds little light to what the cameras see."""
    (width, height), picture = size, canvas(size, (0, 0, 0))
    unit = min(width / grid.columns, height / grid.rows, min(size) / 5) / 9
    for index, (x, y) in enumerate(grid.shares()):
        centre = complex(x * width - 0.5, y * height - 0.5)
        for arm in (1.5 * unit, 1.5j * unit):
            line(picture, np.array([centre - arm, centre + arm]), DIM)
        circle(picture, centre, unit, INK, max(round(unit / 10), 1))
        circle(picture, centre, unit / 6, GOOD)
        label(
            picture,
            str(index + 1),
            centre + unit * complex(2 if x < 0.9 else -2, 1.6 if y < 0.9 else -1.6),
            0.8 * unit,
        )

    # An arrow whose tip is cut off shows a cropped picture; a gap beyond it, one that is too small.
    cv2.rectangle(picture, (0, 0), (width - 1, height - 1), FAIR)
    across, down = (
        grid.margin + (1 - 2 * grid.margin) / (count - 1) / 2 for count in (grid.columns, grid.rows)
    )
    tips = [
        (complex(x * width, y), way) for x in (across, 1 - across) for y, way in ((0, 1j), (height - 1, -1j))
    ]
    tips += [(complex(x, y * height), way) for y in (down, 1 - down) for x, way in ((0, 1), (width - 1, -1))]
    for tip, way in tips:
        corners = tip + way * unit * np.array([0, 1.4 + 0.7j, 1.4 - 0.7j])
        cv2.fillConvexPoly(
            picture, np.column_stack([corners.real, corners.imag]).round().astype(np.int32), FAIR
        )
    hint = "All eight arrows must touch the edge of the screen. Hold a finger on each target in turn."
    flags = f"--grid {grid.columns}x{grid.rows} --margin {grid.margin:g}"
    for text, y in ((hint, down), (flags, 1 - down)):
        label(picture, text, complex(width / 2, y * height), min(0.7 * unit, width / 100), DIM)
    return labelled(png(picture), grid)


def errors_png(result: Result) -> bytes:
    surface = result.calibration.surface
    scale = (ERRORS_WIDTH_PX - 2 * BORDER_PX) / max(surface.width_mm, surface.height_mm)
    far = round(surface.width_mm * scale) + BORDER_PX, round(surface.height_mm * scale) + BORDER_PX
    picture = canvas((far[0] + BORDER_PX, far[1] + BORDER_PX))
    cv2.rectangle(picture, (BORDER_PX, BORDER_PX), far, PANEL, cv2.FILLED)
    label(
        picture,
        "Error at each target in mm, by a fit that was not shown it",
        complex(BORDER_PX, 28),
        14,
        INK,
        False,
    )
    for target_mm, error_mm in result.target_errors().items():
        centre = complex(*target_mm) * scale + complex(BORDER_PX, BORDER_PX)
        colour = GOOD if error_mm < 1 else FAIR if error_mm < 2 else BAD
        circle(
            picture,
            centre,
            4 + 5 * min(error_mm, 3),
            colour,
            2 if target_mm in result.left_out else cv2.FILLED,
        )
        inwards = 28j if target_mm[1] <= surface.height_mm / 2 else -28j
        label(
            picture, f"{error_mm:.1f}" + ", left out" * (target_mm in result.left_out), centre + inwards, 11
        )
    return png(picture)

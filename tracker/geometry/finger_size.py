"""The size of fingertip to look for, from the widths of contacts that were seen."""

import statistics
from collections.abc import Sequence

from tracker.config import Detection, Surface

USUAL_MM = Detection().finger_mm
SEEN_WIDER = 1.15  # a contact's outline, with the blur, against the fingertip that suits it
ALIKE = 1.45  # the score was fitted to sizes that are wrong by this factor, so within it the usual one stays
WRONG_SIZES = (
    2.5,
    6,
)  # times the usual finger: where to look, if a surface is far smaller than it is said to be
LEAST_MM, MOST_MM = 5, 22  # beyond these, it is no finger on a surface of that size


def finger_mm_for(widths_mm: Sequence[float]) -> float:
    finger_mm = statistics.median(widths_mm) / SEEN_WIDER if widths_mm else USUAL_MM
    if 1 / ALIKE < finger_mm / USUAL_MM < ALIKE:
        return USUAL_MM
    return round(min(max(finger_mm, LEAST_MM), MOST_MM), 1)


def is_implausible(width_mm: float) -> bool:
    return not LEAST_MM < width_mm / SEEN_WIDER < MOST_MM


def size_doubt(surface: Surface, width_mm: float) -> str:
    guess_mm = round(surface.width_mm * USUAL_MM * SEEN_WIDER / width_mm, -1)
    return (
        f"On a surface of {surface.width_mm:g} x {surface.height_mm:g} mm, these fingertips would be "
        f"{width_mm:.0f} mm wide. Is it about {guess_mm:.0f} mm wide? "
        "Measure it, and set [surface] or --surface."
    )

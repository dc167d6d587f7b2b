"""What the exam asks for. It follows Microsoft's touchscreen tests, as far as a free hand can."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from tracker.geometry.mapping import seen_by
from tracker.geometry.rig import Rig
from tracker.setup.exercises import HANDS, HANDS_OFF, NO_FINGERS, Exercise, fingers_for
from tracker.teaching.prompts import Ask

EDGE_MM = 14  # from the display's edge to the outer dots: a whole fingertip fits
TAP_CELL_MM, MOST_TAPS, TAP_S = 70, 40, 1.5
LINE_MM_S, LONGEST_LINE_S, WAIT_S, STEP_S = 170, 7, 1.5, 0.25
CROSSING_MM = 170  # to each side of a seam
CHORDS = 4


def course_for(rig: Rig) -> list[Exercise]:
    display = rig.config.display
    size_mm, fingers = complex(display.width_mm, display.height_mm), fingers_for(display)
    left, top = (min(EDGE_MM / side, 0.2) for side in (display.width_mm, display.height_mm))
    corners = [complex(x, y) for y in (top, 1 - top) for x in (left, 1 - left)]
    edges = [(corners[start], corners[end]) for start, end in ((0, 1), (2, 3), (0, 2), (1, 3))]
    seams = list(_seams(rig, size_mm, corners[0], corners[3]))
    rests = [corners[0], *((start + end) / 2 for start, end in seams[:2] or [(0.5j, 1 + 0.5j)]), corners[3]]
    chord = Exercise("slide", 4.5, f"Put down {HANDS[fingers]}, somewhere new. Slide them a little.", fingers)
    return [
        HANDS_OFF,
        *(
            Exercise("tap", TAP_S, "Tap the dot, as you would a button.", 1, (each,))
            for each in _taps(size_mm, corners)
        ),
        *(Exercise("rest", 4, "Rest a finger on the dot, and keep it still.", 1, (each,)) for each in rests),
        *(
            _line("follow", "Put a finger on the dot, and follow it.", 1, *each, size_mm)
            for each in edges + seams
        ),
        _line(
            "pair",
            "Follow the dot with two fingers, a pencil's width apart.",
            2,
            0.25 + 0.5j,
            0.75 + 0.5j,
            size_mm,
        ),
        *[chord, Exercise("bare", 1.5, "Lift them all.")] * CHORDS,
        *NO_FINGERS[1:],
    ]


def _taps(size_mm: complex, corners: list[complex]) -> Iterator[complex]:
    """Each is beside the last, so that a hand can keep up."""
    cell_mm = max(TAP_CELL_MM, math.sqrt(size_mm.real * size_mm.imag / MOST_TAPS))
    columns, rows = (max(round(side / cell_mm), 2) for side in (size_mm.real, size_mm.imag))
    across = np.linspace(corners[0].real, corners[3].real, columns)
    for row, y in enumerate(np.linspace(corners[0].imag, corners[3].imag, rows)):
        yield from (complex(x, y) for x in across[:: -1 if row % 2 else 1])


def _seams(rig: Rig, size_mm: complex, first: complex, last: complex) -> Iterator[tuple[complex, complex]]:
    """Yield a line from one camera's part into another's, for each two that overlap on the display."""
    left, top, right, bottom = rig.config.output.region
    views = [seen_by(rig.mapping(n), rig.config.surface) for n in range(len(rig.mounts))]
    for one, other in itertools.combinations(views, 2):
        y, x = (np.indices(one.shape) + 0.5) / np.reshape(one.shape, (2, 1, 1))
        cells = (x - left) / (right - left) + 1j * (y - top) / (bottom - top)
        shared = one & other & (abs(cells.real - 0.5) < 0.5) & (abs(cells.imag - 0.5) < 0.5)
        if shared.any() and (way := cells[other].mean() - cells[one].mean()):
            way *= CROSSING_MM / abs(complex(way.real * size_mm.real, way.imag * size_mm.imag))
            start, end = (cells[shared].mean() + side * way for side in (-1, 1))
            yield _within(start, first, last), _within(end, first, last)


def _within(point: complex, first: complex, last: complex) -> complex:
    return complex(np.clip(point.real, first.real, last.real), np.clip(point.imag, first.imag, last.imag))


def _line(ask: Ask, words: str, fingers: int, start: complex, end: complex, size_mm: complex) -> Exercise:
    """Its dot waits for the finger, and rests at the end."""
    way = end - start
    moving_s = min(math.hypot(way.real * size_mm.real, way.imag * size_mm.imag) / LINE_MM_S, LONGEST_LINE_S)
    steps = math.ceil((WAIT_S + moving_s) / STEP_S) + 2
    shares = np.clip((np.arange(steps + 1) * STEP_S - WAIT_S) / moving_s, 0, 1)
    return Exercise(ask, steps * STEP_S, words, fingers, tuple((start + shares * way).tolist()))

"""What the Teach step asks for. Each prompt labels itself."""

import math
from typing import NamedTuple

import numpy as np

from tracker.config import Config
from tracker.teaching.prompts import Ask, Prompt

TAPS = ((0.5, 0.5), (0.15, 0.25), (0.4, 0.8), (0.85, 0.75), (0.62, 0.3), (0.12, 0.8), (0.88, 0.22))
DOT_MM_S = 140  # anybody can follow that
HANDS_MM = {450: 10, 220: 5, 0: 2}  # the fingers that a display of this width has room for
SLIDE = {10: "both hands, thumbs too", 5: "one hand, the thumb too", 2: "a finger and a thumb"}


class Exercise(NamedTuple):
    """A prompt that has no time yet. Its path is from 0 to 1 on the display."""

    ask: Ask
    seconds: float
    words: str
    fingers: int = 0
    path: tuple[complex, ...] = ()

    def dot(self, after_s: float) -> complex | None:
        return (
            complex(np.interp(after_s, np.linspace(0, self.seconds, len(self.path)), self.path))
            if self.path
            else None
        )

    def prompt(self, start: float, config: Config) -> Prompt:
        (left, top, *_), surface, display = config.output.region, config.surface, config.display
        path_mm = tuple(
            (
                round(left * surface.width_mm + each.real * display.width_mm, 1),
                round(top * surface.height_mm + each.imag * display.height_mm, 1),
            )
            for each in self.path
        )
        return Prompt(
            ask=self.ask, start=start, end=start + self.seconds, fingers=self.fingers, path_mm=path_mm
        )


def course_for(config: Config) -> list[Exercise]:
    display = config.display
    fingers = next(
        count for least_mm, count in HANDS_MM.items() if max(display.width_mm, display.height_mm) >= least_mm
    )
    return [
        Exercise("bare", 3, "Keep your hands off the surface."),
        *(Exercise("tap", 2, "Tap the dot, lightly.", 1, (complex(*each),)) for each in TAPS),
        Exercise(
            "follow", 11, "Put a finger on the dot, and follow it.", 1, _figure_of_eight(display.width_mm, 11)
        ),
        Exercise("slide", 16, f"Slide {SLIDE[fingers]}, all over. Spread them, and close them.", fingers),
        Exercise("bare", 3, "Take your hands away."),
        Exercise("hover", 6, "Move your fingers just above the surface. Do not touch it."),
        Exercise("palm", 6, "Lay the heel of your hand down, here and there. Keep the fingers up."),
        Exercise("cup", 6, "Put a cup or a phone down, and take it away."),
        Exercise("bare", 2, "Leave the surface bare."),
    ]


def _figure_of_eight(width_mm: float, seconds: int) -> tuple[complex, ...]:
    """It waits a second and a half for the finger."""
    radians_s = min(DOT_MM_S / (0.4 * width_mm), 1.2)
    turns = [radians_s * max(n / 4 - 1.5, 0) - 1 for n in range(4 * seconds + 1)]
    return tuple(complex(0.5 + 0.4 * math.sin(each), 0.5 + 0.3 * math.sin(2 * each)) for each in turns)

"""What the Teach step asks for. Each prompt labels itself."""

import math

from tracker.config import Config
from tracker.setup.exercises import HANDS, HANDS_OFF, NO_FINGERS, Exercise, fingers_for

TAPS = ((0.5, 0.5), (0.15, 0.25), (0.4, 0.8), (0.85, 0.75), (0.62, 0.3), (0.12, 0.8), (0.88, 0.22))
DOT_MM_S = 140  # anybody can follow that


def course_for(config: Config) -> list[Exercise]:
    fingers, eight = fingers_for(config.display), _figure_of_eight(config.display.width_mm, 11)
    return [
        HANDS_OFF,
        *(Exercise("tap", 2, "Tap the dot, lightly.", 1, (complex(*each),)) for each in TAPS),
        Exercise("follow", 11, "Put a finger on the dot, and follow it.", 1, eight),
        Exercise("slide", 16, f"Slide {HANDS[fingers]}, all over. Spread them, and close them.", fingers),
        *NO_FINGERS,
    ]


def _figure_of_eight(width_mm: float, seconds: int) -> tuple[complex, ...]:
    """It waits a second and a half for the finger."""
    radians_s = min(DOT_MM_S / (0.4 * width_mm), 1.2)
    turns = [radians_s * max(n / 4 - 1.5, 0) - 1 for n in range(4 * seconds + 1)]
    return tuple(complex(0.5 + 0.4 * math.sin(each), 0.5 + 0.3 * math.sin(2 * each)) for each in turns)

"""What a lesson and an exam both ask for."""

from typing import NamedTuple

import numpy as np

from tracker.config import Config, Surface
from tracker.teaching.prompts import Ask, Prompt

HANDS_MM = {450: 10, 220: 5, 0: 2}  # the fingers that a display of this width has room for
HANDS = {10: "both hands, thumbs too", 5: "one hand, the thumb too", 2: "a finger and a thumb"}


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


HANDS_OFF = Exercise("bare", 3, "Keep your hands off the surface.")
NO_FINGERS = (
    Exercise("bare", 3, "Take your hands away."),
    Exercise("hover", 6, "Move your fingers just above the surface. Do not touch it."),
    Exercise("palm", 6, "Lay the heel of your hand down, here and there. Keep the fingers up."),
    Exercise("cup", 6, "Put a cup or a phone down, and take it away."),
    Exercise("bare", 2, "Leave the surface bare."),
)


def fingers_for(display: Surface) -> int:
    return next(
        count for least_mm, count in HANDS_MM.items() if max(display.width_mm, display.height_mm) >= least_mm
    )

"""Scripted hands that do as a prompt asks."""

import cmath
import itertools
import math

from tracker.simulator.script import Script
from tracker.teaching.prompts import Prompt

SPARE_S = 0.4  # they are done this long before its end
PAIR_MM = 19  # between the middles of two fingertips that are 8 mm apart
HAND_MM = 55  # from the middle of five fingertips


def obey(table: Script, prompt: Prompt, t: float) -> None:
    """They start at this time."""
    seconds, (width, height) = prompt.end - SPARE_S - t, (table.width_mm, table.height_mm)
    match prompt.ask:
        case "tap":
            table.press(prompt.path_mm[0], t, strength=0.7).hold(0.25).lift()
        case "rest":
            table.press(prompt.path_mm[0], t).hold(seconds).lift()
        case "follow" | "pair":
            for n in range(prompt.fingers):
                _follow(table, prompt, t, PAIR_MM * (n - (prompt.fingers - 1) / 2))
        case "slide":
            for n in range(prompt.fingers):
                tip = complex(width * (0.3 + 0.4 * (n // 5)), height / 2) + cmath.rect(
                    HAND_MM, 0.7 * (n % 5) - 3
                )
                finger = table.press((tip.real, tip.imag), t, radius_mm=5.5 if n % 5 else 8)
                finger.turn((tip.real + width / 10, tip.imag), 46 * seconds, seconds).lift()
        case "hover":
            table.hover((0.2 * width, 0.3 * height), t).flick(
                (0.8 * width, 0.3 * height), 0.6 * width / seconds
            ).lift()
        case "palm" | "cup":
            table.palm((width * (0.3 if prompt.ask == "palm" else 0.7), height / 2), t).hold(seconds).lift()


def _follow(table: Script, prompt: Prompt, t: float, below_mm: float) -> None:
    path_mm = [(x, y + below_mm) for x, y in prompt.path_mm]
    finger, step_s = table.press(path_mm[0], t), (prompt.end - prompt.start) / (len(path_mm) - 1)
    for n, (start, end) in enumerate(itertools.pairwise(path_mm), 1):
        if t < prompt.start + n * step_s < prompt.end - SPARE_S:
            finger.flick(end, math.dist(start, end) / step_s) if end != start else finger.hold(step_s)
    finger.lift()

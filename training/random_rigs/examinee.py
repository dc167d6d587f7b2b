"""Somebody who sits the exam: a little late, a little off, and with unsteady hands."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from tracker.teaching.prompts import Prompt
from training.random_rigs.gestures import Gesture
from training.random_rigs.movement import LonePalm, Movement, Press
from training.random_rigs.random import Random

AIM_MM, LATE_S, LAG_S = 1.2, (0.1, 0.5), (0.05, 0.25)  # a deviation each way; to a prompt; behind a dot
GAP_MM = 8  # between two fingers, edge to edge
KINDS = {
    "tap": "flick",
    "rest": "flick",
    "follow": "flick",
    "pair": "pinch",
    "slide": "chord",
}  # for their postures


class Obeying(Gesture):
    """One hand, for one prompt with fingers."""

    def __init__(self, random: Random, prompt: Prompt, middle: complex, ids: Iterator[int]) -> None:
        self._prompt, self._lag_s = prompt, random.between(*LAG_S)
        self._off_mm = complex(*random.numpy.normal(0, AIM_MM, 2))
        super().__init__(random, KINDS[prompt.ask], prompt.start, middle, ids)
        self.kind, self._turning, steadiness = prompt.ask, 0, 0.05 if prompt.ask == "rest" else 0.3
        self._sway = [(size * steadiness, pace) for size, pace in self._sway]
        if prompt.ask == "pair":
            self._heading, tips = 1j, list(self._hand.tips)
            tips[2] = tips[1] + 1j * self._hand.side * (
                sum(each.half_axes[1] for each in self.presses) + GAP_MM
            )
            tips[3:] = [each + 20j * self._hand.side for each in tips[3:]]
            self._hand = self._hand._replace(tips=tips, curled=[True, False, False, True, True])
        self._pivot = sum(self._hand.tips[each.finger] for each in self.presses) / len(self.presses)

    def _plan(self) -> Iterator[Press]:
        prompt, random = self._prompt, self._random
        self._first = start = prompt.start + 0.2 + random.between(*LATE_S)
        for finger in {1: [1], 2: [1, 2]}.get(prompt.fingers, range(5)):
            seconds = random.between(0.09, 0.25) if prompt.ask == "tap" else prompt.end - start - 0.3
            yield self._press(finger, start + random.between(0, 0.1) * (prompt.fingers > 1), seconds)

    def _with_skip(self, press: Press) -> Press:
        return press

    def _place(self, t: float) -> tuple[complex, complex]:
        origin, heading = super()._place(t)
        if self._prompt.path_mm:
            origin += complex(self._prompt.dot_mm(np.array(t - self._lag_s))) + self._off_mm - self._middle
        else:
            origin += self._way * 8 * (t - self._first)
        return origin, heading


def movements_for(random: Random, prompts: Sequence[Prompt], size_mm: complex) -> Iterator[Movement]:
    """The surface has room for one hand."""
    ids = itertools.count()
    for prompt in prompts:
        middle = size_mm / 2 + random.between(0, 20) * random.direction()
        if prompt.fingers:
            yield Obeying(random.fork(), prompt, middle, ids)
        t = prompt.start + 0.5
        while prompt.ask in ("hover", "palm") and t < prompt.end - 2:
            place = random.place(size_mm, 60)
            movement = (
                LonePalm(random, t, place)
                if prompt.ask == "palm"
                else Gesture(random.fork(), "hover", t, place, ids)
            )
            yield movement
            t = movement.end

"""Which touches answer which prompt, and the faults that this shows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tracker.review.history import POINT, History, Life
from tracker.review.moments import Moment
from tracker.teaching.prompts import Prompt
from tracker.teaching.strokes import AIM_MM, LATE_S
from tracker.types import Array

LATE_TAP_S = 0.7  # into the next prompt
RESUMING_S, RESUMING_MM, RESUMING_MM_S = 1, 25, 250  # within these, a new touch is the one that ended
UNTOUCHED_MM = 80  # of a line. Less may be a late start
GLIMPSE_S = 0.1


class Answer(NamedTuple):
    """What became of one prompt."""

    prompt: Prompt
    lives: list[Life]  # that stand for its fingers
    faults: list[Moment]


def answers_to(prompts: Sequence[Prompt], history: History, suspects: Sequence[Moment]) -> list[Answer]:
    """`suspects` are the likely faults. They say where a finger was, that no dot did."""
    free, claims = {each.id: each for each in history.lives}, []
    for prompt in prompts:
        claims.append([free.pop(each.id) for each in list(free.values()) if _is_claimed(each, prompt)])
    answers = []
    for prompt, own in zip(prompts, claims, strict=True):
        lives = sorted(own, key=lambda each: each.start - each.end)[: prompt.fingers]
        start = prompt.start + LATE_S * (not prompt.fingers and prompt.ask != "bare")
        strays = [each for each in free.values() if start <= each.start < prompt.end]
        if prompt.ask in ("palm", "cup"):  # it may land as small as a fingertip. A cancel makes that harmless
            strays = [each for each in strays if not each.cancelled]
        faults = [Moment("ghost", each.points) for each in strays] + list(_surplus(own, lives))
        faults += [
            Moment("break", each.points[-2:]) for each in lives if each.cancelled and len(own) == len(lives)
        ]
        answers.append(Answer(prompt, lives, faults + list(_misses(prompt, own, history, suspects))))
    return answers


def _is_claimed(life: Life, prompt: Prompt) -> bool:
    if not (prompt.fingers and prompt.start <= life.start < prompt.end + LATE_TAP_S * (prompt.ask == "tap")):
        return False
    return (
        not prompt.path_mm
        or abs(_line_mm(prompt) - life.points["place_mm"][0]).min() < AIM_MM * prompt.fingers
    )


def _line_mm(prompt: Prompt) -> Array:
    return prompt.dot_mm(np.linspace(prompt.start, prompt.end, 200))


def _surplus(own: list[Life], fingers: list[Life]) -> Iterator[Moment]:
    for life in (each for each in own if all(each is not finger for finger in fingers)):
        pairs = [each for other in own for each in ((other, life), (life, other)) if _is_resumed(*each)]
        if pairs:
            yield Moment("break", np.array([pairs[0][0].points[-1], pairs[0][1].points[0]]))
        else:
            yield Moment("ghost", life.points)


def _is_resumed(first: Life, second: Life) -> bool:
    gap_s, off_mm = second.start - first.end, abs(second.points["place_mm"][0] - first.points["place_mm"][-1])
    return first is not second and 0 <= gap_s < RESUMING_S and off_mm < RESUMING_MM + RESUMING_MM_S * gap_s


def _misses(
    prompt: Prompt, own: list[Life], history: History, suspects: Sequence[Moment]
) -> Iterator[Moment]:
    at_once = max((sum(each.start <= one.start < each.end for each in own) for one in own), default=0)
    if not prompt.path_mm:
        known = [
            each
            for each in suspects
            if each.kind == "miss" and prompt.start < each.end and each.start < prompt.end
        ]
        middle_mm = np.mean([each.points["place_mm"][0] for each in own] or [_middle_mm(history)])
        unknown = [_at(complex(middle_mm), prompt, history)] * prompt.fingers
        yield from [*known, *unknown][: max(prompt.fingers - at_once, 0)]
    elif at_once < prompt.fingers:
        yield from [_at(complex(_line_mm(prompt)[100]), prompt, history)] * (prompt.fingers - at_once)
    else:
        line_mm, touched_mm = _line_mm(prompt), np.concatenate([each.points["place_mm"] for each in own])
        if (off_mm := abs(line_mm[:, None] - touched_mm).min(axis=1)).max() > UNTOUCHED_MM:
            yield _at(complex(line_mm[off_mm.argmax()]), prompt, history)


def _middle_mm(history: History) -> complex:
    return complex(history.config.surface.width_mm, history.config.surface.height_mm) / 2


def _at(place_mm: complex, prompt: Prompt, history: History) -> Moment:
    """Return a miss at the likeliest contact near this place, if the prompt's time had one."""
    rulings = history.rulings_near(
        np.array([(prompt.start, place_mm), (prompt.end, place_mm)], POINT), AIM_MM
    )
    t, rulings = prompt.start, rulings[rulings["id"] == 0]
    if len(rulings):
        t, place_mm = rulings[["t", "place_mm"]][rulings["score"].argmax()].item()
    return Moment("miss", np.array([(t - GLIMPSE_S / 2, place_mm), (t + GLIMPSE_S / 2, place_mm)], POINT))

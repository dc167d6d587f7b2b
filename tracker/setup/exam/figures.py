"""An exam's figures, each with its limit."""

from collections.abc import Iterator, Sequence

import numpy as np
import scipy

from tracker.calibration.exam_file import Figure
from tracker.review.history import History, Life
from tracker.setup.exam.advice import duration
from tracker.setup.exam.answers import Answer
from tracker.setup.exercises import Exercise
from tracker.setup.meters import CLEAR_CONTRAST
from tracker.teaching.prompts import Ask
from tracker.touches.scores import DOWN
from tracker.types import Array

RESTING_MM, MOVING_MM = 0.5, 1  # Microsoft's limits on jitter
AIMED_MM = 5  # theirs is 1, for a robot. A person's aim is in this one
SEAM_MM = 2  # twice their limit on accuracy: each camera may be off by that
SHARE = 95  # of their trials must pass
SETTLING_S = 0.4  # a pad flattens and rolls, as it lands and before it lifts
OWN_MOTION_S = {"rest": 1.0, "follow": 0.25}  # what is slower than this is the hand's doing
LEAST_BARE_S = 2  # less than any prompt gives it
WEAKEST = 10  # the percentile of the fingers that their margins are taken at

# The figure that counts a prompt's faults.
KEYS: dict[Ask, str] = {"rest": "tap", "cup": "palm"}
COUNTS = {
    "tap": "Faults in taps and rests",
    "follow": "Faults in lines, along the edges and across each seam",
    "pair": "Faults with two fingers close together",
    "slide": "Faults with {fingers} fingers at once",
    "hover": "Touches by a hovering hand",
    "palm": "Clicks by a palm or a cup",
    "bare": "Touches on the bare table, in {bare}",
}


def key_of(ask: Ask) -> str:
    return KEYS.get(ask, ask)


def counts_of(
    answers: Sequence[Answer], course: Sequence[Exercise], bare_s: float, bare_ghosts: int
) -> Iterator[Figure]:
    """A part of the `course` of which anything was skipped has a count only if it has failed."""
    fingers = max(each.fingers for each in course)
    for key, name in COUNTS.items():
        own = [each for each in answers if key_of(each.prompt.ask) == key]
        count = sum(len(each.faults) for each in own) + bare_ghosts * (key == "bare")
        asked = sum(key_of(each.ask) == key for each in course)
        is_whole = bare_s >= LEAST_BARE_S if key == "bare" else len(own) >= asked
        yield Figure(
            key=key,
            name=name.format(fingers=fingers, bare=duration(bare_s)),
            value=count if count or is_whole else None,
            limit=0,
        )


def measures_of(answers: Sequence[Answer], history: History) -> Iterator[Figure]:
    def lives(*asks: str) -> list[Life]:
        return [life for each in answers if each.prompt.ask in asks for life in each.lives]

    taps = [(life, each.prompt) for each in answers if each.prompt.ask == "tap" for life in each.lives]
    taps = [(life, prompt) for life, prompt in taps if prompt.path_mm]
    errors_mm = [abs(life.points["place_mm"][0] - complex(*prompt.path_mm[0])) for life, prompt in taps]
    yield _millimetres("accuracy", "Distance of a tap from its dot, with your own aim", errors_mm, AIMED_MM)
    for ask, name, limit_mm in ("rest", "resting", RESTING_MM), ("follow", "moving", MOVING_MM):
        jitters_mm = [mm for each in lives(ask) for mm in _jitters_mm(each, OWN_MOTION_S[ask])]
        yield _millimetres(name, f"Jitter of a {name} finger", jitters_mm, limit_mm)
    rulings = history.rulings[history.rulings["seen"]]
    if len(history.views) > 1:
        gaps_mm = [
            mm
            for each in lives("tap", "rest", "follow")
            for mm in _gaps_mm(rulings[rulings["id"] == each.id])
        ]
        yield _millimetres("seam", "Disagreement of two cameras on one finger", gaps_mm, SEAM_MM)
    own = [rulings[rulings["id"] == life.id] for each in answers for life in each.lives]
    contrasts = [np.median(each["strength"] / each["noise_grey"]) for each in own if len(each)]
    yield _floor("contrast", "Contrast of the fainter fingers", contrasts, CLEAR_CONTRAST, "× the noise")  # noqa: RUF001
    scores = [np.median(each["score"]) for each in own if len(each)]
    yield _floor("score", "Score of the more doubtful fingers", scores, DOWN, "in log odds")


def _millimetres(key: str, name: str, values: Sequence[float], limit: float) -> Figure:
    value = round(float(np.percentile(values, SHARE)), 2) if values else None
    return Figure(key=key, name=name, value=value, limit=limit, unit="mm")


def _floor(key: str, name: str, values: Sequence[float], limit: float, unit: str) -> Figure:
    value = round(float(np.percentile(values, WEAKEST)), 1) if values else None
    return Figure(key=key, name=name, value=value, limit=limit, unit=unit, is_floor=True)


def _jitters_mm(life: Life, own_motion_s: float) -> list[float]:
    """Return how far it is from a smooth path. For one that moves, only sideways counts."""
    points = life.during(life.start + SETTLING_S, life.end - SETTLING_S).points
    if len(points) < 5:
        return []
    window = max(round(own_motion_s * len(points) / np.ptp(points["t"])) | 1, 5)
    if window > len(points):
        return []
    places = points["place_mm"]
    off = (
        places
        - scipy.signal.savgol_filter(places.real, window, 2)
        - 1j * scipy.signal.savgol_filter(places.imag, window, 2)
    )
    way = places[-1] - places[0]
    jitters: list[float] = (abs((off / way).imag * way) if abs(way) > 4 * AIMED_MM else abs(off)).tolist()
    return jitters


def _gaps_mm(rulings: Array) -> Iterator[float]:
    """Yield how far apart each two cameras place one touch."""
    first, *others = [rulings[rulings["camera"] == each] for each in np.unique(rulings["camera"])] or [
        rulings
    ]
    for other in others:
        other = other[(first["t"][0] <= other["t"]) & (other["t"] <= first["t"][-1])]
        if len(other) > 2:
            off_mm = other["place_mm"] - np.interp(other["t"], first["t"], first["place_mm"])
            yield float(np.hypot(np.median(off_mm.real), np.median(off_mm.imag)))

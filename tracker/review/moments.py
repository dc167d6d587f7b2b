"""The moments at which the touches differ from the strokes that the fingers made."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from tracker.review.history import POINT, Life
from tracker.teaching.strokes import runs_of
from tracker.touches.sizes import STIR_MM
from tracker.types import Array

REACH_MM = 15  # a touch stands for a finger that is this near
LATE_S = 0.3  # a finger is missed if it has no touch for longer. Less may be its landing or its lift
TAP_S = 0.1  # or if it lasts this long, and has none at all
LINGERING_S = 0.5  # a touch may outlast its finger by this, before it is a ghost
LONG_S, HAND_MM = 0.5, 120  # a touch that lasts so long is a drag, and those this near are of its hand
BLINK_S, BLINK_MM = 0.5, 35  # from the end of a drag to the start of the next

Kind = Literal["miss", "ghost", "break"]


class Moment(NamedTuple):
    """One likely fault."""

    kind: Kind
    points: Array  # of POINT: where the finger or the ghost was meanwhile
    reason: str = ""

    @property
    def start(self) -> float:
        return float(self.points["t"][0])

    @property
    def end(self) -> float:
        return float(self.points["t"][-1])

    @property
    def place_mm(self) -> complex:
        return complex(self.points["place_mm"][0])

    def is_cut_short(self, times: Array) -> bool:
        """The recording's first or last frame may leave too little of a true stroke to tell it by."""
        is_brief = self.kind == "ghost" and self.end - self.start < LINGERING_S
        return is_brief and not times[0] < self.start <= self.end < times[-1]

    def overlaps(self, other: "Moment") -> bool:
        return (
            self.start <= other.end
            and other.start <= self.end
            and abs(self.place_mm - other.place_mm) < BLINK_MM
        )


def moments_of(lives: Sequence[Life], strokes: Sequence[Array]) -> list[Moment]:
    paths = [each[["t", "place_mm"]].astype(POINT) for each in strokes]
    spans = np.reshape([(each.start, each.end) for each in lives], (-1, 2))
    moments, explained = list[Moment](), {each.id: np.zeros(len(each.points), bool) for each in lives}
    for path in paths:
        overlaps = (spans[:, 0] <= path["t"][-1]) & (spans[:, 1] >= path["t"][0])
        ids = _ids_along(path, meanwhile := list(itertools.compress(lives, overlaps)))
        moments += _lapses(path, ids)
        for life in meanwhile:
            if len(times := path["t"][ids == life.id]):
                explained[life.id] |= (times[0] <= life.points["t"]) & (life.points["t"] <= times[-1])
    moments += [each for life in lives for each in _hauntings(life, explained[life.id])]
    listed = [each for each in moments if each.kind == "break"]
    moments += [each for each in _blinks(lives) if not any(each.overlaps(other) for other in listed)]
    return sorted(moments, key=lambda each: each.start)


def _blinks(lives: Sequence[Life]) -> Iterator[Moment]:
    """One finger of a hand that slides does not lift for an instant, however faint it has become."""
    long = [each for each in lives if each.end - each.start > LONG_S]
    for first, second in (
        (one, other) for one in long for other in long if 0 <= other.start - one.end < BLINK_S
    ):
        gap = np.array([first.points[-1], second.points[0]])
        hand = [each for each in long if each.is_at(gap, HAND_MM).all()]
        if abs(np.diff(gap["place_mm"])) < BLINK_MM and any(
            abs(np.diff(each.place_mm(gap["t"]))) > STIR_MM for each in hand
        ):
            yield Moment("break", gap)


def _ids_along(path: Array, lives: Sequence[Life]) -> Array:
    """Return the touch that stands for it at each point, or 0. Of two, it is the one that stays longer."""
    ids, near = np.zeros(len(path), int), {each.id: each.is_at(path, REACH_MM) for each in lives}
    for id_ in sorted(near, key=lambda each: near[each].sum()):
        ids[near[id_]] = id_
    return ids


def _lapses(path: Array, ids: Array) -> Iterator[Moment]:
    times, (touched,) = path["t"], np.nonzero(ids)
    if not len(touched):
        yield from [Moment("miss", path)] * bool(times[-1] - times[0] >= TAP_S)
        return
    for part in path[: touched[0] + 1], path[touched[-1] :]:
        if part["t"][-1] - part["t"][0] > LATE_S:
            yield Moment("miss", part)
    for last, next_ in itertools.pairwise(touched):
        if ids[last] != ids[next_]:
            yield Moment("break", path[last : next_ + 1])


def _hauntings(life: Life, is_explained: Array) -> Iterator[Moment]:
    for first, end in runs_of(~is_explained):
        points = life.points[first:end]
        if not is_explained.any() or points["t"][-1] - points["t"][0] > LINGERING_S:
            yield Moment("ghost", points)

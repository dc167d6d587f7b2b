"""From a user's marks to `--fingers`: the touches are right, but where a mark or a likely fault says not."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tracker.review.moments import REACH_MM
from tracker.review.review import Review
from tracker.teaching.prompts import MOST_FINGERS, Prompt
from tracker.teaching.strokes import read_prompts
from tracker.types import Array

UNSURE_S = 0.12  # around each landing and lift
SHORTEST_S, LONGEST_S = 0.2, 15  # of one count
ENOUGH_S = 60  # of all, nearest to the marks
UNKNOWN = -1


class Mark(NamedTuple):
    """What the user says of a contact."""

    points: Array  # of POINT
    is_finger: bool

    def is_within(self, counts: Sequence[Prompt]) -> bool:
        return any(each.start <= self.points["t"][-1] and self.points["t"][0] <= each.end for each in counts)

    def is_about(self, points: Array) -> bool:
        """Whether it is of the same contact as these, for some of their time."""
        own = self.points
        off_mm = abs(np.interp(points["t"], own["t"], own["place_mm"]) - points["place_mm"])
        return bool(
            ((own["t"][0] <= points["t"]) & (points["t"] <= own["t"][-1]) & (off_mm < REACH_MM)).any()
        )


def counts_for(review: Review, marks: Sequence[Mark]) -> list[Prompt]:
    if not marks:
        return []
    times, counts = _by_frame(review, marks)
    prompts, marked = [], np.concatenate([each.points["t"] for each in marks])
    for first, end in itertools.pairwise([0, *np.flatnonzero(np.diff(counts)) + 1, len(counts)]):
        start, stop = times[first] + UNSURE_S, times[end - 1] - UNSURE_S
        if 0 <= counts[first] <= MOST_FINGERS and stop - start > SHORTEST_S:
            edges = np.linspace(start, stop, int((stop - start) / LONGEST_S) + 2).round(2).tolist()
            prompts += [
                Prompt(ask="fingers", start=a, end=b, fingers=counts[first])
                for a, b in itertools.pairwise(edges)
            ]
    prompts.sort(key=lambda each: abs(marked.clip(each.start, each.end) - marked).min())
    earlier_s = itertools.accumulate((each.end - each.start for each in prompts), initial=0.0)
    nearest = [each for each, seconds in zip(prompts, earlier_s, strict=False) if seconds < ENOUGH_S]
    credible = [each.prompt for each in read_prompts(review.history.seen, nearest) if not each.objection]
    return sorted(credible, key=lambda each: each.start)


def _by_frame(review: Review, marks: Sequence[Mark]) -> tuple[Array, Array]:
    history = review.history
    times = np.array([t for t, _ in history.seen.touches])
    counts = np.array([sum(each.state != "up" for each in some) for _, some in history.seen.touches])
    for points, is_finger in marks:
        rows = np.flatnonzero((points["t"][0] <= times) & (times <= points["t"][-1]))
        path = np.zeros(len(rows), points.dtype)
        path["t"], path["place_mm"] = times[rows], np.interp(times[rows], points["t"], points["place_mm"])
        is_touched = np.any([each.is_at(path, REACH_MM) for each in history.lives], axis=0)
        counts[rows] += int(is_finger) - is_touched.astype(int)
    for moment in review.moments:
        if not any(each.is_about(moment.points) for each in marks):
            counts[(moment.start <= times) & (times <= moment.end)] = UNKNOWN
    return times, counts

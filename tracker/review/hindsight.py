"""Where the fingers probably were, told from whole strokes. A stroke is a table of peaks."""

from collections.abc import Iterator, Sequence

import numpy as np
import scipy

from tracker.teaching.paths import ABSENT, Flow
from tracker.teaching.prompts import MOST_FINGERS
from tracker.teaching.strokes import FIRM, distinct, merits_of, runs_of
from tracker.teaching.watching import Seen
from tracker.types import Array

WORTHLESS = -4.0  # the merit of a peak that is as good as none
FINDING = 0.3  # the cost of a stroke: about a frame of a clear finger
SURE = 3.5  # a finger has this merit for some of its time
SURE_S = 0.1
DIP_S = 0.1  # a finger that is dimmer for less than this has not lifted
STRETCH_S = 30  # at most, in one flow
USUAL_FINGERS = 12


def likely_strokes(seen: Seen) -> list[Array]:
    merits, strokes = merits_of(seen.peaks), list[Array]()
    for first, end in _stretches(seen, merits):
        times, rows = seen.times[first:end], slice(*np.searchsorted(seen.peaks["step"], [first, end]))
        worthy = merits[rows] > 2 * WORTHLESS
        if len(times) > 1 and worthy.any():
            peaks, own = distinct(seen.peaks[rows][worthy], merits[rows][worthy], USUAL_FINGERS)
            flow = Flow(times, peaks["step"] - first, peaks["place_mm"], own + ABSENT - WORTHLESS, FINDING)
            for _ in range(MOST_FINGERS):
                if flow.add_a_path() < ABSENT + 1e-3:
                    break
            step_s = float(np.median(np.diff(times)))
            strokes += [peaks[each] for one in flow.strokes() for each in _pressed(one, peaks, own, step_s)]
    return strokes


def _stretches(seen: Seen, merits: Array) -> Iterator[tuple[int, int]]:
    """Yield the steps of each. They end where the table is emptiest."""
    busy, first = np.bincount(seen.peaks["step"], merits > 0, len(seen.times)), 0
    while first < len(seen.times):
        early, end = np.searchsorted(seen.times, seen.times[first] + np.array([0.5, 1]) * STRETCH_S)
        if early < end < len(seen.times):
            end = early + busy[early:end].argmin()
        yield first, (first := int(end))


def _pressed(stroke: Sequence[int], peaks: Array, merits: Array, step_s: float) -> Iterator[Array]:
    """Yield the parts in which it is about as bright as when it is surely a finger."""
    rows = np.array(stroke)
    is_sure = (
        scipy.ndimage.uniform_filter1d(merits[rows], max(round(SURE_S / step_s), 1), mode="constant") > SURE
    )
    if not is_sure.any():
        return
    times, strengths = peaks["t"][rows], peaks["log_strength"][rows]
    usual = scipy.ndimage.median_filter(strengths[is_sure], max(round(1 / step_s), 1), mode="nearest")
    is_firm = (strengths - np.interp(times, times[is_sure], usual) > FIRM) | is_sure
    for first, end in runs_of(~is_firm):
        is_firm[first:end] = first > 0 and end < len(rows) and times[end] - times[first] < DIP_S
    yield from (rows[first:end] for first, end in runs_of(is_firm) if is_sure[first:end].any())

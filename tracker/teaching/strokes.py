"""Where the fingers were in a take, told from whole strokes and from how many were asked for."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import scipy

from tracker.detect.scorer import trained_scorer
from tracker.teaching.paths import ABSENT, Flow
from tracker.teaching.prompts import Prompt
from tracker.teaching.watching import Seen
from tracker.touches.scores import CLEAR, DOWN
from tracker.touches.usual_finger import DOUBT
from tracker.types import Array

# The mean merit of a path. In real clips, fingers have -0.5 to 8.5, and a path beside them mostly under -5.
CREDIBLE, NOTHING, PLAIN = -5.0, -8.5, 3.0
STAYING, COMING = 2.5, 0.3  # the cost of a path's start: fingers are said to stay, or else they come and go
BY_STRENGTH = (-2.5, -0.4, 0.1), (-5, -1, 3.5)  # the merit of a peak's log strength, from the usual finger's
APART_MM, APART_WIDTHS = 9, 0.6  # nearer than either, two peaks are one contact
SPARE_PEAKS = 20  # of a step, beside three for each finger
AIM_MM, LAG_S = 30, 0.3  # a person keeps this near to a dot, or to where it was
LATE_S = 1.0  # to read a prompt, and to take the last one's fingers away
FIRM = -0.3  # in logs of a stroke's usual strength: before and after this, the finger may be in the air
SHORTEST_S = 0.08


class Span(NamedTuple):
    """The same fingers stay down throughout. Each stroke is a table of peaks."""

    start: float
    end: float
    fingers: int
    strokes: Sequence[Array] = ()
    is_whole: bool = True  # there is no finger besides


class Reading(NamedTuple):
    """What the pictures say of one prompt."""

    prompt: Prompt
    spans: list[Span]
    merit: float  # of its fingers: the worst, if their count was told
    objection: str | None = None  # to a count that was told
    is_flagrant: bool = False


def read_prompts(seen: Seen, prompts: Sequence[Prompt]) -> list[Reading]:
    merits = merits_of(seen.peaks)
    with_fingers = {n: _read(seen, merits, each, np.inf) for n, each in enumerate(prompts) if each.fingers}
    usual = np.median([PLAIN, *(each.merit for each in with_fingers.values() if each.spans)])
    return [with_fingers.get(n) or _read(seen, merits, each, max(usual, 0)) for n, each in enumerate(prompts)]


def _read(seen: Seen, merits: Array, prompt: Prompt, usual_merit: float) -> Reading:
    start = prompt.start + LATE_S * (prompt.ask != "fingers" and not prompt.fingers)
    first, end = np.searchsorted(seen.times, start), np.searchsorted(seen.times, prompt.end, "right")
    if end - first < 2:
        return Reading(prompt, [], ABSENT)
    times, rows = seen.times[first:end], slice(*np.searchsorted(seen.peaks["step"], [first, end]))
    peaks, own = distinct(*_aimed(seen.peaks[rows], merits[rows], prompt), prompt.fingers)
    peaks["step"] -= first
    if prompt.ask == "fingers":
        return _told(prompt, times, peaks, own)
    return (
        _obeyed(prompt, times, peaks, own)
        if prompt.fingers
        else _kept_off(prompt, times, peaks["t"][own > usual_merit - 0.5])
    )


def merits_of(peaks: Array) -> Array:
    """A finger that the score rejects is still a finger's end, and about as strong as the others."""
    sure = peaks["log_strength"][peaks["shape"] > DOWN]
    usual = (np.median(sure) if len(sure) else np.percentile([0, *peaks["log_strength"]], 95)) - DOUBT
    score = peaks["fingertip"] + np.interp(
        peaks["log_pressure"] - usual, *np.asarray(trained_scorer().brightness)
    )
    strength = peaks["log_strength"] - usual
    return np.asarray(
        np.clip(score, -6, CLEAR) + np.clip(peaks["end"], -4, 2) / 2 + np.interp(strength, *BY_STRENGTH)
    )


def _aimed(peaks: Array, merits: Array, prompt: Prompt) -> tuple[Array, Array]:
    """Where there is a dot, only what is near it can be the finger, and is more likely to be."""
    if not prompt.path_mm:
        return peaks, merits
    dots_mm = prompt.dot_mm(peaks["t"] - np.linspace(0, LAG_S, 4)[:, None])
    near = abs(peaks["place_mm"] - dots_mm).min(axis=0) < AIM_MM
    return peaks[near], merits[near] + 1


def distinct(peaks: Array, merits: Array, fingers: int) -> tuple[Array, Array]:
    """Keep each step's best. A broad pad has several peaks, and two cameras may see it."""
    order, kept = np.lexsort((-merits, peaks["step"])), []
    for rows in np.split(order, np.flatnonzero(np.diff(peaks["step"][order])) + 1):
        best = peaks[rows := rows[: 3 * fingers + SPARE_PEAKS]]
        reach_mm = np.maximum(APART_WIDTHS * best["width_mm"], APART_MM)
        hidden = np.tril(abs(best["place_mm"][:, None] - best["place_mm"]) < reach_mm, -1).any(axis=1)
        kept.append(rows[~hidden])
    return peaks[rows := np.concatenate(kept)], merits[rows]


def _told(prompt: Prompt, times: Array, peaks: Array, merits: Array) -> Reading:
    flow, paths, strokes = Flow(times, peaks["step"], peaks["place_mm"], merits, STAYING), [], list[Array]()
    for _ in range(prompt.fingers):
        paths.append(flow.add_a_path())
        strokes = [peaks[each] for each in flow.strokes()] if paths[-1] > CREDIBLE else strokes
    found, worst, spare = sum(each > CREDIBLE for each in paths), min(paths, default=PLAIN), flow.add_a_path()
    if spare > PLAIN:
        return Reading(prompt, [], worst, "more", is_flagrant=spare > PLAIN + 1)
    span = Span(times[0], times[-1], prompt.fingers, strokes, is_whole=found == prompt.fingers)
    return Reading(prompt, [span], worst, None if span.is_whole else f"at most {found}", worst < NOTHING)


def _obeyed(prompt: Prompt, times: Array, peaks: Array, merits: Array) -> Reading:
    """Take the times in which as many fingers are firmly down as were asked for, or one hand's of two."""
    flow, step_s = (
        Flow(times, peaks["step"], peaks["place_mm"], merits, COMING),
        float(np.median(np.diff(times))),
    )
    for _ in range(prompt.fingers):
        flow.add_a_path()
    rows = [firm for each in flow.strokes() for firm in _firm(each, peaks, merits, step_s)]
    strokes = [peaks[each] for each in rows]
    counts, changes = np.zeros(len(times), int), {0, len(times)}
    for each in strokes:
        counts[(first := each["step"][0]) : (end := each["step"][-1] + 1)] += 1
        changes |= {first, end}
    spans = []
    for first, end in itertools.pairwise(sorted(changes)):
        if counts[first] and (end - first) * step_s >= SHORTEST_S:
            own = [each for each in strokes if each["step"][0] <= first <= each["step"][-1]]
            spans.append(Span(times[first], times[end - 1], len(own), own, len(own) in (prompt.fingers, 5)))
    return Reading(prompt, spans, float(np.median(merits[np.concatenate(rows)])) if rows else ABSENT)


def _firm(stroke: list[int], peaks: Array, merits: Array, step_s: float) -> Iterator[Array]:
    """Yield the parts of a stroke that are surely a finger on the surface."""
    rows, strengths = np.array(stroke), peaks["log_strength"][stroke]
    if np.percentile(merits[rows], 75) < CREDIBLE / 2:
        return
    fall = strengths - np.percentile(strengths, 80)
    smooth = scipy.ndimage.uniform_filter1d(merits[rows], max(round(0.5 / step_s), 1))
    for first, end in runs_of((fall > 3 * FIRM) & (smooth > CREDIBLE)):
        if len(firm := np.flatnonzero(fall[first:end] > FIRM)):
            yield rows[first + firm[0] : first + firm[-1] + 1]


def _kept_off(prompt: Prompt, times: Array, touched: Array) -> Reading:
    """Leave out the times at which something is as good as this take's fingers: a hand may be late."""
    clear = abs(times[:, None] - touched).min(axis=1, initial=np.inf) > 0.25
    return Reading(prompt, [Span(times[a], times[b - 1], 0) for a, b in runs_of(clear) if b - a > 2], PLAIN)


def runs_of(flags: Array) -> list[list[int]]:
    """Return the start and the end of each run of true ones."""
    runs: list[list[int]] = (
        np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()
    )
    return runs

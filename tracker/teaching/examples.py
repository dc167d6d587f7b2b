"""A take's peaks with their labels, also as other hands and other light would show them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from tracker.teaching.loss import example_type
from tracker.teaching.strokes import Span
from tracker.teaching.take import Take
from tracker.teaching.watching import Seen, watch
from tracker.touches.usual_finger import DOUBT
from tracker.types import Array, Frame, FrameSet

ON_MM, ON_WIDTHS = 6, 0.45  # within either of a finger's place, the strongest peak is its tip
OFF_MM, OFF_WIDTHS = 13, 0.9  # beyond both, a peak is none
FADED = -1.0  # in logs of its stroke's strength: where a stroke has a gap, a weaker peak is not it
SLACK_S = 0.02  # between the cameras of a step


class Form(NamedTuple):
    """Another way in which the same hands might have looked."""

    size: float = 1  # of the hands
    gain: float = 1
    noise_grey: float = 0
    blur_px: float = 0
    every: int = 2  # of the pictures


FORMS = (
    Form(every=1),
    Form(gain=0.6, noise_grey=0.8),
    Form(size=0.8, every=3),
    Form(size=1.2, gain=1.3, every=3),
    Form(size=0.9, gain=0.8, noise_grey=1.2, blur_px=0.7),
    Form(size=1.1, gain=0.75, noise_grey=0.5),
)


def examples_of(take: Take, spans: Sequence[Span], form: Form) -> tuple[Array, Array]:
    """Return them, and their times. What the spans do not tell has no label."""
    finger_mm = take.settings.config.detection.finger_mm / form.size
    seen = watch(take.seen_with(finger_mm=finger_mm).settings.rig(), _shown(take, form), explains=True)
    table = np.zeros(len(seen.peaks), example_type())
    if len(table):
        table["features"], table["tip"] = seen.shown["features"], _labels(seen, spans)
        tips = seen.peaks["log_strength"][table["tip"] == 1]
        table["log_ratio"] = seen.peaks["log_strength"] - (
            np.median(tips) - DOUBT / 2 if len(tips) else np.inf
        )
    known = np.isfinite(table["log_ratio"])
    return table[known], seen.peaks["t"][known]


def _shown(take: Take, form: Form) -> Iterator[FrameSet]:
    random, counts = np.random.default_rng(0), np.zeros(len(take.frame_sets[0].frames), int)
    grain = random.standard_normal(1 << 16, np.float32) * form.noise_grey
    for frames, times, *_ in take.frame_sets:
        counts += [each is not None for each in frames]
        due = [
            each if count % form.every == 0 or count < 20 else None
            for each, count in zip(frames, counts, strict=True)
        ]
        if any(each is not None for each in due):
            yield FrameSet(
                [each and _changed(each, form, np.roll(grain, random.integers(len(grain)))) for each in due],
                times,
            )


def _changed(jpeg: Frame, form: Form, grain: Array) -> Array:
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)
    picture = cv2.GaussianBlur(picture, (0, 0), form.blur_px) if form.blur_px else picture
    return np.asarray(
        cv2.addWeighted(picture, form.gain, np.resize(grain, picture.shape), 1, 0, dtype=cv2.CV_8U)
    )


def _labels(seen: Seen, spans: Sequence[Span]) -> Array:
    labels = np.full(len(seen.peaks), np.nan, np.float32)
    for span in spans:
        (rows,) = np.nonzero(
            (span.start - SLACK_S <= seen.peaks["t"]) & (seen.peaks["t"] <= span.end + SLACK_S)
        )
        peaks, found, near, tips = seen.peaks[rows], 0, np.zeros(len(rows), bool), []
        for stroke in span.strokes:
            times, width_mm = stroke["t"], np.median(stroke["width_mm"])
            lasts = (times[0] - SLACK_S <= peaks["t"]) & (peaks["t"] <= times[-1] + SLACK_S)
            off_mm = np.where(
                lasts, abs(peaks["place_mm"] - np.interp(peaks["t"], times, stroke["place_mm"])), np.inf
            )
            found, near = found + lasts, near | (off_mm < max(OFF_MM, OFF_WIDTHS * width_mm))
            strong = peaks["log_strength"] > np.interp(peaks["t"], times, stroke["log_strength"]) + FADED
            tips.append(rows[_strongest(peaks, strong & (off_mm < max(ON_MM, ON_WIDTHS * width_mm)))])
        labels[rows[~near & (found == span.fingers) & span.is_whole]] = 0
        labels[np.concatenate([rows[:0], *tips])] = 1
    return labels


def _strongest(peaks: Array, among: Array) -> Array:
    """Return one row for each picture."""
    rows = np.flatnonzero(among)[np.argsort(-peaks["log_strength"][among])]
    return np.asarray(rows[np.unique(peaks[["step", "camera"]][rows], return_index=True)[1]])

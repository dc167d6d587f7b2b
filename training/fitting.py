"""The whole fit. Each round tracks random rigs with the weights so far, and learns from what they saw."""

import functools
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tracker.detect.scorer import Scorer
from tracker.pipeline import Weights
from tracker.teaching.refit import PER_UNIT
from tracker.types import Array
from training import fit_recurrence, fit_score
from training.films import random_film
from training.fingerprint import PEAKS, RECURRENCE, SCORER, by_score_alone, fingerprints
from training.peaks import peaks_of
from training.random_rigs.random import Random
from training.tracks import tracks_of
from training.workers import each

WRONGNESS, LOWER = 0.15, 1.2  # at most: the share by which a weight is off, and the log odds that are lost
SCORE_STEPS, RECURRENCE_STEPS = 6, 1.3  # for each rig of a round, so that a small fit is a quick one
FIRST_SHARE = (
    8  # one rig in so many makes the first score, which only has to keep fingers out of the background
)
REMEMBERED = 8000  # peaks, in under a megabyte
ROUNDS = 3  # of the evidence, on half the rigs. Each mends the last one's mistakes


def fit(seeds: Sequence[int]) -> tuple[Weights, Array]:
    """Return them, and some of the features that the score was fitted to."""
    weights = Weights(fit_score.blank(), by_score_alone())
    for some in seeds[::FIRST_SHARE], seeds:
        peaks = np.concatenate(each(functools.partial(_peaks, weights), some))
        weights = weights._replace(scorer=fit_score.fit(peaks, SCORE_STEPS * len(some)))
    recurrence, tracks = fit_recurrence.untrained(), list[Array]()
    for some in (seeds[round_ : len(seeds) // 2 : ROUNDS] for round_ in range(ROUNDS)):
        tracks += each(functools.partial(_tracks, weights), some)
        recurrence = fit_recurrence.fit(
            np.concatenate(tracks), recurrence, round(RECURRENCE_STEPS * len(some))
        )
        weights = weights._replace(recurrence=recurrence)
    return weights, to_remember(peaks)


def to_remember(peaks: Array) -> Array:
    """A lesson is held to these. Fingers' ends count double, since the hard cases are among them."""
    shares = np.where(peaks["end"] == 0, 1, 2)
    rows = np.random.default_rng(0).choice(
        len(peaks), min(REMEMBERED, len(peaks)), False, shares / shares.sum()
    )
    return np.asarray(np.rint(peaks["features"][rows] * PER_UNIT).astype(np.int8))


def _peaks(weights: Weights, seed: int) -> Array:
    return peaks_of(random_film(seed, weights), weights)


def _tracks(weights: Weights, seed: int) -> Array:
    unsure = weights._replace(scorer=on_real_hands(weights.scorer, Random(seed, 5)))
    return tracks_of(random_film(seed, weights, misjudged=True), unsure)


def on_real_hands(scorer: Scorer, random: Random) -> Scorer:
    """Return it as it is on some real rig: less sure, mostly lower, and wrong about some shapes for good."""
    if random.happens(0.3):
        return scorer
    size, (first, *rest) = random.between(0, WRONGNESS), scorer.layers
    *hidden, last = (
        each * (1 + size * random.numpy.standard_normal(each.shape, np.float32)) for each in rest
    )
    last[:, 2:] = rest[-1][:, 2:]  # only "shape" and "fingertip" change
    last[:, :2] *= random.between(0.6, 1)
    last[-1, :2] -= random.between(-0.25, 1) * LOWER
    return replace(scorer, layers=(first, *hidden, last))


def save(weights: Weights, remembered: Array, out: Path | None) -> None:
    (scorer, recurrence), (features, cues) = weights, fingerprints(weights.scorer)
    arrays: dict[str, Any] = {f"layer{n}": layer for n, layer in enumerate(scorer.layers, 1)}
    arrays |= {"brightness": np.asarray(scorer.brightness), "fingerprint": features}
    np.savez(out / SCORER.name if out else SCORER, **arrays)
    path = out / RECURRENCE.name if out else RECURRENCE
    np.savez(path, first=recurrence.first, second=recurrence.second, fingerprint=cues)
    np.savez_compressed(out / PEAKS.name if out else PEAKS, features=remembered)

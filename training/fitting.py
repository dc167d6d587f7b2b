"""The whole fit. Each round tracks random rigs with the weights so far, and learns from what they saw."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tracker.pipeline import Weights
from tracker.types import Array
from training import fit_recurrence, fit_score
from training.films import random_film
from training.fingerprint import RECURRENCE, SCORER, by_score_alone, fingerprints
from training.peaks import peaks_of
from training.tracks import tracks_of
from training.workers import each

SCORE_STEPS, RECURRENCE_STEPS = 15, 1.3  # for each rig of a round, so that a small fit is a quick one
FIRST_SHARE = (
    8  # one rig in so many makes the first score, which only has to keep fingers out of the background
)
ROUNDS = 3  # of the evidence. Each has rigs of its own, and learns to recover from the last one's mistakes


def fit(seeds: Sequence[int]) -> Weights:
    weights = Weights(fit_score.blank(), by_score_alone())
    for some in seeds[::FIRST_SHARE], seeds:
        peaks = np.concatenate(each(functools.partial(_peaks, weights), some))
        weights = weights._replace(scorer=fit_score.fit(peaks, SCORE_STEPS * len(some)))
    recurrence, tracks = fit_recurrence.untrained(), list[Array]()
    for some in (seeds[round_::ROUNDS] for round_ in range(ROUNDS)):
        tracks += each(functools.partial(_tracks, weights), some)
        recurrence = fit_recurrence.fit(
            np.concatenate(tracks), recurrence, round(RECURRENCE_STEPS * len(some))
        )
        weights = weights._replace(recurrence=recurrence)
    return weights


def _peaks(weights: Weights, seed: int) -> Array:
    return peaks_of(random_film(seed, weights), weights)


def _tracks(weights: Weights, seed: int) -> Array:
    return tracks_of(random_film(seed, weights, misjudged=True), weights)


def save(weights: Weights, out: Path | None) -> None:
    (scorer, recurrence), (features, cues) = weights, fingerprints(weights.scorer)
    arrays: dict[str, Any] = {f"layer{n}": layer for n, layer in enumerate(scorer.layers, 1)}
    arrays |= {"brightness": np.asarray(scorer.brightness), "fingerprint": features}
    np.savez(out / SCORER.name if out else SCORER, **arrays)
    path = out / RECURRENCE.name if out else RECURRENCE
    np.savez(path, first=recurrence.first, second=recurrence.second, fingerprint=cues)

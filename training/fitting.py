"""The whole fit: film the rigs, fit the score to their peaks, then the recurrent network to their tracks."""

import functools
import tempfile
from pathlib import Path

import numpy as np

from tracker.detect.contours.scorer import Scorer
from tracker.touches.recurrence import Recurrence
from training import fit_recurrence, fit_score
from training.fingerprint import RECURRENCE, SCORER, fingerprints
from training.lessons import lessons_of
from training.reels import examples_of, film
from training.workers import each

SCORE_STEPS = 10  # for each rig, so that a small fit is a quick one
RECURRENCE_STEPS = 1500  # in each round
ROUNDS = 3  # the first learns from the truth's tracks, and each other from the tracks that the last one makes


def fit(rigs: int, out: Path | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        each(functools.partial(film, folder=Path(folder)), range(rigs), "Filming")
        reels = sorted(Path(folder).iterdir())
        scorer = fit_score.fit(np.concatenate(each(examples_of, reels, "Labelling")), SCORE_STEPS * rigs)
        save(scorer, recurrence_for(scorer, reels), out)


def recurrence_for(scorer: Scorer, reels: list[Path]) -> Recurrence:
    recurrence, lessons = fit_recurrence.untrained(), list[np.ndarray]()
    for round_ in range(ROUNDS):
        play = functools.partial(lessons_of, scorer=scorer, recurrence=recurrence, round_=round_)
        lessons = [*lessons[-1:], np.concatenate(each(play, reels, "Following"))]
        recurrence = fit_recurrence.fit(np.concatenate(lessons), recurrence, RECURRENCE_STEPS)
    return recurrence


def save(scorer: Scorer, recurrence: Recurrence, out: Path | None) -> None:
    features, cues = fingerprints(scorer)
    np.savez(out / SCORER.name if out else SCORER, fingerprint=features, **scorer._asdict())
    np.savez(out / RECURRENCE.name if out else RECURRENCE, fingerprint=cues, **recurrence._asdict())

"""The fitting code: its copies of the kernels' sums, its slopes, and the whole of it on a few rigs."""

import numpy as np
import pytest
from scipy.special import expit

from tracker.pipeline import Weights
from tracker.teaching.layers import backwards, forwards
from tracker.teaching.loss import DIM, DIM_WEIGHT, LESSER, RESTRAINT
from tracker.touches.cues import NAMES
from tracker.touches.recurrence import trained_recurrence
from training import fit_recurrence, fit_score, fitting
from training.films import random_film
from training.peaks import peaks_of
from training.seeds import GATE
from training.tracks import tracks_of

pytestmark = pytest.mark.linux("JAX, since that of Windows can crash under Wine")


def test_the_recurrence_that_is_fitted_is_the_one_that_runs():
    recurrence, cues = trained_recurrence(), np.random.default_rng(0).normal(0, 1, (12, 3, len(NAMES)))
    cues[..., NAMES.index("stepped")] = 1
    first = np.zeros((12, 3))
    first[0] = first[7, 1] = 1
    fitted = fit_recurrence.outputs_over_time([recurrence.first, recurrence.second], cues, first)

    memory = np.zeros((3, recurrence.memory))
    for n in range(12):
        outputs, memory = recurrence.step(np.hstack([cues[n], memory * (1 - first[n, :, None])], dtype="f"))
        np.testing.assert_allclose(outputs, fitted[n], 1e-3, 1e-3)


@pytest.fixture(scope="module")
def peaks():
    shipped = Weights.shipped()
    return np.concatenate([peaks_of(random_film(GATE + n, shipped), shipped) for n in range(3)])


def loss(layers, rises, peaks):
    def surprise(log_odds, label):
        return np.nan_to_num(np.logaddexp(0, log_odds) - label * log_odds)

    shape, fingertip, palm, end, log_pressure, centring, along = forwards(layers, peaks["features"])[-1].T
    tip, dim = peaks["tip"], (peaks["tip"] == 0) & (peaks["log_ratio"] < DIM)
    curve = -np.append(np.cumsum(np.logaddexp(0, 5 * rises)[::-1])[::-1], 0)
    miss = expit(centring) * peaks["lopsided_mm"] + along * peaks["behind_mm"] - peaks["wanted_mm"]
    lesser = (
        surprise(palm, peaks["palm"]) + surprise(end, peaks["end"]) + (tip == 1) * np.hypot(abs(miss), 0.1)
    )
    return np.sum(
        surprise(fingertip + np.interp(peaks["log_ratio"] + log_pressure, fit_score.RATIOS, curve), tip)
        + surprise(shape, tip) * np.where(dim, DIM_WEIGHT, 1)
        + LESSER * lesser
        + RESTRAINT * (log_pressure**2 + along**2)
    )


def test_the_slopes_are_those_of_the_loss(peaks):
    random = np.random.default_rng(0)
    weights = [random.normal(0, 0.1, shape) for shape in [(peaks["features"].shape[1] + 1, 9), (10, 7), 10]]
    values = forwards(weights[:2], peaks["features"])
    of_outputs, of_rises = fit_score.slopes_of_loss(values[-1], weights[2], peaks)

    for n, slopes in enumerate([*backwards(weights[:2], values, of_outputs), of_rises]):
        nudged = [each + (n == m) * random.normal(0, 1e-8, each.shape) for m, each in enumerate(weights)]
        change = loss(nudged[:2], nudged[2], peaks) - loss(weights[:2], weights[2], peaks)
        assert change == pytest.approx(np.vdot(slopes, nudged[n] - weights[n]), rel=0.01)


def test_a_film_of_two_cameras_gives_tracks_that_land_and_lift():
    shipped = Weights.shipped()
    film = random_film(GATE + 1, shipped)
    steps = tracks_of(film, shipped)
    scores = steps["cues"][:, NAMES.index("score")]

    assert len(film.rig.mounts) == 2 and steps["first"][0]
    assert scores[steps["down"] == 1].mean() > 0 > scores[steps["down"] == 0].mean()


def test_a_tiny_fit_runs_from_end_to_end_and_learns(peaks, monkeypatch, tmp_path):
    monkeypatch.setattr(fitting, "each", lambda work, seeds: list(map(work, seeds)))
    monkeypatch.setattr(fitting, "ROUNDS", 1)
    monkeypatch.setattr(fitting, "SCORE_STEPS", 15)
    weights, remembered = fitting.fit(range(4))
    fitting.save(weights, remembered, tmp_path)

    shape, tip = forwards(weights.scorer.layers, peaks["features"])[-1][:, 0], peaks["tip"]
    assert np.median(shape[tip == 1]) > np.percentile(shape[tip == 0], 70)
    assert not np.allclose(np.load(tmp_path / "recurrence.npz")["first"], fit_recurrence.untrained().first)

"""The two networks' weights, against the code that feeds them."""

import numpy as np
import pytest

from tracker.detect.scorer import trained_scorer
from tracker.touches import scores
from tracker.touches.cues import NAMES
from training import fingerprint
from training.fingerprint import RECURRENCE, SCORER, fingerprints


def stale():
    """Other libraries round differently, by a tenth of this."""
    fitted_to = [np.load(path)["fingerprint"] for path in (SCORER, RECURRENCE)]
    return [
        then.shape != now.shape or not np.allclose(then, now, atol=0.003)
        for then, now in zip(fitted_to, fingerprints(trained_scorer()), strict=True)
    ]


def test_the_weights_were_fitted_to_todays_features_and_cues():
    assert stale() == [False, False], "Run `python -m training fit`: see docs/training.md."


@pytest.fixture(scope="module")
def inputs():
    return fingerprint.inputs(trained_scorer())


@pytest.mark.parametrize("factor", [0, -1, 1.25])
def test_a_change_of_any_one_input_shows(inputs, factor):
    for rows in inputs:
        changes = abs(fingerprint.moments(rows * factor) - fingerprint.moments(rows)).max(axis=0)
        assert changes.min() > 0.003, changes.argmin()


@pytest.mark.parametrize("level", ["DOWN", "UP", "CLEAR", "HOPELESS"])
def test_a_changed_level_makes_the_evidence_stale(monkeypatch, level):
    monkeypatch.setattr(scores, level, getattr(scores, level) + 0.1)

    assert stale() == [False, True]


def test_so_does_a_cue_under_another_name(monkeypatch):
    monkeypatch.setattr(fingerprint, "NAMES", (NAMES[1], NAMES[0], *NAMES[2:]))

    assert stale() == [False, True]

"""The two networks' weights, against the code that feeds them."""

import numpy as np
import pytest

from tracker.detect.contours import features
from tracker.detect.contours.features import GROUPS
from tracker.detect.contours.scorer import OUTPUTS, trained_scorer
from training.fingerprint import RECURRENCE, SCORER, fingerprints
from training.reels import examples_of, film

UNSEEN = 1_000_000


def stale():
    """Other libraries round differently, by a tenth of this."""
    fitted_to = [np.load(path)["fingerprint"] for path in (SCORER, RECURRENCE)]
    return [
        then.shape != now.shape or not np.allclose(then, now, atol=0.003)
        for then, now in zip(fitted_to, fingerprints(trained_scorer()), strict=True)
    ]


def test_the_weights_were_fitted_to_todays_features_and_cues():
    assert stale() == [False, False], "Run `python -m training fit`: see docs/training.md."


def test_a_small_change_of_a_feature_makes_both_stale(monkeypatch):
    monkeypatch.setattr(features, "SQUASH", 4.4)

    assert stale() == [True, True]


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reels")
    for n in range(16):
        film(UNSEEN + n, folder)
    table = np.concatenate([examples_of(each) for each in sorted(folder.iterdir())])
    return table[~np.isnan(table["tip"])]


def surprise(examples, blind_to=None):
    """The mean log loss of the score, with one group of features taken from other candidates."""
    scorer, values = trained_scorer(), examples["features"].astype(np.float32)
    values[:, blind_to == GROUPS] = np.random.default_rng(0).permutation(values[:, blind_to == GROUPS])
    outputs = dict(zip(OUTPUTS, scorer.outputs(values).T, strict=True))
    dimness = np.interp(examples["log_ratio"] + outputs["log_pressure"], *scorer.brightness)
    score = outputs["fingertip"] + dimness * (blind_to != "usual finger")
    return np.logaddexp(0, np.where(examples["tip"], -score, score)).mean()


def test_each_group_of_features_earns_its_place(examples):
    ratios = {
        group: surprise(examples, group) / surprise(examples) for group in {*GROUPS.tolist(), "usual finger"}
    }

    assert min(ratios.values()) > 1.1, ratios

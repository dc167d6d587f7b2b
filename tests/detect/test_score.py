"""The fingertip score, on random rigs that it was not fitted to."""

import numpy as np
import pytest

from tracker.detect.contours.features import GROUPS
from tracker.detect.contours.scorer import trained_scorer
from training.examples import examples_of
from training.judging import judge

UNSEEN = 1_000_000


@pytest.fixture(scope="module")
def examples():
    return np.concatenate([examples_of(UNSEEN + n) for n in range(16)])


def surprise(examples, blind_to=None):
    """The mean log loss of the score, with one group of features taken from other candidates."""
    scorer, features = trained_scorer(), examples["features"].astype(np.float32)
    features[:, blind_to == GROUPS] = np.random.default_rng(0).permutation(features[:, blind_to == GROUPS])
    _, fingertip, _, log_pressure, _ = scorer.outputs(features).T
    score = fingertip + np.interp(examples["ratio"] + log_pressure, *scorer.brightness) * (
        blind_to != "usual finger"
    )
    return np.logaddexp(0, np.where(examples["tip"], -score, score)).mean()


def test_each_group_of_features_earns_its_place(examples):
    ratios = {
        group: surprise(examples, group) / surprise(examples) for group in {*GROUPS.tolist(), "usual finger"}
    }

    assert min(ratios.values()) > 1.1, ratios


def test_whole_hands_are_tracked_as_well_as_before():
    touches, misses, ghosts, breaks = np.sum([judge(UNSEEN + n, seconds=4)[-4:] for n in range(8)], axis=0)

    assert touches == 69
    assert misses <= 2 and ghosts <= 1 and breaks <= 2  # 2, 0 and 1 here: other libraries round differently

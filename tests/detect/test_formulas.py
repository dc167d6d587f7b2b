"""The kernels against small formulas that share nothing with them."""

import itertools

import numpy as np
import pytest
from support.tables import binarizer_for

from tracker.detect.binarize.layout import GREY, NEVER, Layout
from tracker.detect.binarize.memory import FULL_RATE, HOLD, NO_HOLDS
from tracker.detect.scorer import OUTPUTS, Scorer, trained_scorer
from tracker.teaching.layers import forwards

LAYOUT = Layout.plan((96, 80), 1, 8)
Y, X = np.indices((80, 96))


def see(binarizer, frame):
    binarizer.submit(np.broadcast_to(frame, X.shape).round().astype(np.uint8))
    return binarizer.collect().candidates.copy()


def spot(x, y, across, down):
    return 120 * np.exp(-(((X - x) / across) ** 2 + ((Y - y) / down) ** 2) / 2)


def test_a_round_spot_has_its_place_its_height_and_its_size(kernels):
    (found,) = see(binarizer_for(kernels, LAYOUT), spot(40.3, 37.6, 3, 3))
    variance = 3**2 + 1.37**2  # with the blur's
    half_height_px2 = 2 * np.log(2) * variance

    assert abs(found["peak_px"] - (40.3 + 37.6j)) < 0.1
    assert found["height"] == pytest.approx(120 * 3**2 / variance, rel=0.05)
    assert found["spread"] == pytest.approx(half_height_px2 / 2 / (0.9 * (5 / 0.66) ** 2), rel=0.15)


def test_no_feature_depends_on_which_way_the_hand_points(kernels):
    finger = spot(40, 40, 3, 3) + spot(52, 40, 10, 4) / 3
    features = []
    for frame in finger, np.roll(finger[::-1, ::-1], (1, -15), (0, 1)):
        binarizer = binarizer_for(kernels, LAYOUT)
        features.append(binarizer.features(len(see(binarizer, frame)))["features"])

    assert len(features[0]) == 1 and np.abs(features[0]).mean() > 0.2
    np.testing.assert_allclose(*features, atol=0.03)


@pytest.mark.parametrize("hidden", [None, (), (5,), (70, 33, 17)])
def test_the_network_is_the_one_that_is_fitted_whatever_its_sizes(kernels, hidden):
    scorer, random = trained_scorer(), np.random.default_rng(0)
    if hidden is not None:
        sizes = itertools.pairwise((len(scorer.layers[0]) - 1, *hidden, len(OUTPUTS)))
        scorer = Scorer(tuple(random.normal(0, a**-0.5, (a + 1, b)) for a, b in sizes), None)
    binarizer = binarizer_for(kernels, LAYOUT, scorer=scorer)

    found = see(binarizer, random.integers(0, 256, X.shape))
    outputs = forwards(scorer.layers, binarizer.features(len(found))["features"])[-1]

    assert len(found) > 10
    for name in "shape", "fingertip", "palm", "end":
        np.testing.assert_allclose(found[name], outputs[:, OUTPUTS.index(name)], atol=2e-3)


@pytest.mark.parametrize(("limit_grey", "right_grey"), [(99, 60), (4, 54)])
def test_the_background_moves_by_its_rate_up_to_its_limit_but_not_under_a_finger(
    kernels, limit_grey, right_grey
):
    binarizer = binarizer_for(kernels, LAYOUT)
    binarizer.set_background(np.full(LAYOUT.plane_shape, 50 * GREY, np.int16))
    see(binarizer, 90)
    finger = np.array([(LAYOUT.margin + 40, LAYOUT.margin + 30, 0, 0, False)], HOLD)
    binarizer.blend(finger, FULL_RATE // 4, limit_grey * GREY * FULL_RATE, NEVER)

    held = np.maximum(abs(X - 40), abs(Y - 30)) <= LAYOUT.radius
    np.testing.assert_array_equal(binarizer.background(), GREY * np.where(held, 50, right_grey))


@pytest.mark.parametrize(("steps", "average"), [(0, np.mean), (12, np.median)])
def test_a_ring_gives_its_mean_or_its_median(kernels, steps, average):
    binarizer, greys = binarizer_for(kernels, LAYOUT, ring=5), [40, 43, 200, 41, 39]
    for slot, grey in enumerate(greys):
        see(binarizer, grey)
        binarizer.store(NO_HOLDS, slot)
    binarizer.estimate(range(LAYOUT.plane_shape[0]), steps)

    np.testing.assert_allclose(binarizer.background() / GREY, average(greys), atol=1)

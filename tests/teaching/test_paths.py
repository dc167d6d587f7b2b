import itertools

import numpy as np
import pytest

from tracker.teaching.paths import ABSENT, Flow


def strokes_of(steps, paths):
    """Each step lists its peaks, as a place and a merit."""
    numbers, places, merits = map(
        np.array, zip(*((n, *each) for n, own in enumerate(steps) for each in own), strict=True)
    )
    flow = Flow(np.arange(len(steps)) / 30, numbers, places.astype(complex), merits, 2.5)
    gains = [flow.add_a_path() for _ in range(paths)]
    return sorted(places[each].tolist() for each in flow.strokes()), gains


def test_a_doubtful_finger_is_held_against_a_ghost_that_is_better_for_a_while():
    steps = [[(0, -4 if 10 < n < 25 else 4)] + [(90, 3)] * (12 < n < 22) for n in range(40)]

    assert strokes_of(steps, 1)[0] == [[0] * 40]


def test_a_path_goes_on_across_a_gap_and_is_found_again_after_a_long_one():
    steps = [[(n, 4)] * (n not in (5, 6) and not 20 <= n < 30) for n in range(60)]

    assert [(each[0], each[-1]) for each in strokes_of(steps, 1)[0]] == [(0, 19), (30, 59)]


def test_a_finger_that_is_not_there_adds_no_merit():
    assert strokes_of([[(0, 4), (50, -2)]] * 9, 3)[1] == pytest.approx([4, -2, ABSENT])


@pytest.mark.parametrize("seed", range(5))
def test_two_paths_are_the_best_of_all_pairs(seed):
    merits = np.random.default_rng(seed).uniform(-3, 5, (4, 3))
    best = sum(max(map(sum, itertools.combinations(row, 2))) for row in merits) / 4

    assert sum(strokes_of([[(0, each) for each in row] for row in merits], 2)[1]) == pytest.approx(best)

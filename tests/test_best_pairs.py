import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from tracker.support.pairing import best_pairs


def test_its_pairs_gain_as_much_as_scipys():
    random = np.random.default_rng(0)
    for _ in range(500):
        shape = random.integers(1, 9, 2)
        table = random.integers(-3, 9, shape) * (random.random(shape) < 0.6) * random.choice([1, 0.37])

        pairs = best_pairs({place: gain for place, gain in np.ndenumerate(table) if gain})

        best = np.maximum(table, 0)[linear_sum_assignment(np.maximum(table, 0), maximize=True)].sum()
        assert len(set(pairs.values())) == len(pairs)
        assert sum(table[each] for each in pairs.items()) == pytest.approx(best)

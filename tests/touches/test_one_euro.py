import csv

import numpy as np
import pytest

from tracker.touches.one_euro import OneEuro


def filtered(values, times, beta):
    point, velocity, results = np.array(values[:1], float), np.zeros(1), []
    for value, elapsed_s in zip(values[1:], np.diff(times), strict=True):
        OneEuro(min_cutoff_hz=1, beta=beta).update(point, velocity, np.array([value]), np.array([elapsed_s]))
        results.append(point.item())
    return results


def test_a_step_follows_the_papers_formulas():
    """With alpha = 1 / (1 + 1 / (2 pi cutoff dt)), dt = 0.1 s, and a speed cutoff of 1 Hz:

    speed 100, filtered 38.5870; cutoff 1 + 0.5 * 38.5870 = 20.2935 Hz; alpha 0.927277; value 9.27277
    speed 7.2723, filtered 26.5036; cutoff 14.2518 Hz; alpha 0.899545; value 9.92695
    """
    assert filtered([0, 10, 10], [0, 0.1, 0.2], beta=0.5) == pytest.approx([9.27277, 9.92695], abs=1e-4)


def test_it_matches_the_authors_ground_truth(shared):
    with (shared / "reference/one-euro-ground-truth.csv").open() as file:
        rows = [{key: float(value) for key, value in row.items()} for row in csv.DictReader(file)]
    noisy, times, expected = ([row[key] for row in rows] for key in ("noisy", "timestamp", "filtered"))

    assert len(rows) > 100
    assert filtered(noisy, times, beta=0.1) == pytest.approx(expected[1:], abs=1e-4)

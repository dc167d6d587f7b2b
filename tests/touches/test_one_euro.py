import csv

import pytest

from tracker.touches.one_euro import OneEuro


def test_a_step_follows_the_papers_formulas():
    """With alpha = 1 / (1 + 1 / (2 pi cutoff dt)), dt = 0.1 s, and a speed cutoff of 1 Hz:

    speed 100, filtered 38.5870; cutoff 1 + 0.5 * 38.5870 = 20.2935 Hz; alpha 0.927277; value 9.27277
    speed 7.2723, filtered 26.5036; cutoff 14.2518 Hz; alpha 0.899545; value 9.92695
    """
    smooth, values = OneEuro(0, 0, min_cutoff_hz=1, beta=0.5), []
    for t in (0.1, 0.2):
        smooth.update(10, t)
        values.append(smooth.value)

    assert values == pytest.approx([9.27277, 9.92695], abs=1e-4)


def test_it_matches_the_authors_ground_truth(shared):
    with (shared / "reference/one-euro-ground-truth.csv").open() as file:
        rows = [{key: float(value) for key, value in row.items()} for row in csv.DictReader(file)]
    smooth = OneEuro(rows[0]["noisy"], rows[0]["timestamp"], min_cutoff_hz=1, beta=0.1)

    assert len(rows) > 100
    for row in rows[1:]:
        smooth.update(row["noisy"], row["timestamp"])
        assert smooth.value == pytest.approx(row["filtered"], abs=1e-4)

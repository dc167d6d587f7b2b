"""Presses and targets, on random mounts, with some targets unseen and some presses astray."""

import numpy as np
import pytest

from tracker.calibration.pairing import pair
from tracker.calibration.presses import Press, Spot
from tracker.calibration.targets import Grid
from tracker.config import Surface

GRID = Grid()
TARGETS_MM = np.array(GRID.targets_mm(Surface())) @ [1, 1j]


def camera(random, middle_mm, reach_mm):
    """A fisheye that is turned, tilted and perhaps mirrored."""
    turn, tilt = np.exp(2j * np.pi * random.random()), 0.2 * np.exp(2j * np.pi * random.random())
    mirrored = random.random() < 0.5

    def spot(place_mm):
        flat = (place_mm - middle_mm + 0.1) / 400
        ray = flat / (1 + (flat * tilt).real)
        point = 300 * turn * ray / abs(ray) * np.arctan(abs(ray))
        if abs((place_mm - middle_mm).real) < reach_mm:
            return Spot(point.real, -point.imag if mirrored else point.imag, 50, 8)
        return None

    return spot


@pytest.mark.parametrize("count", [1, 2, 3])
def test_no_press_gets_another_target(count):
    paired = []
    for seed in range(12):
        random = np.random.default_rng(seed)
        cameras = [camera(random, 940 * (n + 0.5) / count + 265j, 470 / count + 70) for n in range(count)]
        touches = [
            (n, place + complex(*random.normal(0, 1, 2)))
            for n, place in enumerate(TARGETS_MM)
            if random.random() > 0.1
        ]
        for _ in range(3):
            touches.insert(random.integers(len(touches)), (None, complex(*random.random(2) * (940, 530))))
        presses = [
            Press(0, 0, {n: spot(place) for n, spot in enumerate(cameras) if spot(place)})
            for _, place in touches
        ]

        pairs = pair(presses, GRID, count)

        assert all(touches[press][0] in (target, None) for press, target, _ in pairs)
        # One may fall beside an unseen target, in its turn. The fit then leaves it out as a slip.
        assert len({press for press, _, _ in pairs if touches[press][0] is None}) <= 1
        paired.append(len({target for _, target, _ in pairs}) / (len(touches) - 3))
    assert min(paired) > 0.85

from types import SimpleNamespace

import numpy as np
import pytest

from tracker.data.pictures import Picture
from tracker.markers.printed import is_printed
from training.judging import judge


@pytest.mark.parametrize("seed", [1_000_027, 1_000_101])
def test_a_fingers_shadow_is_not_taken_for_a_print(seed):
    verdict = judge(seed, seconds=8)

    assert verdict.lighting == "front diffuse" and verdict.touches > 5
    assert [each for each in verdict.faults if each.kind == "miss"] == []


@pytest.mark.parametrize("turn", [0, 0.6])
@pytest.mark.parametrize("is_chequered", [False, True])
def test_a_finger_among_stripes_of_sun_is_no_print_as_a_chequer_is(turn, is_chequered):
    places = (np.add.outer(1j * np.arange(80), np.arange(80)) - (40 + 40j)) * np.exp(1j * turn)
    across, down = (np.clip(2 * np.cos(each / 1.5), -1, 1) for each in (places.real, places.imag))
    pattern = across * down if is_chequered else across
    grey = 100 + 30 * pattern + 30 * np.exp(-(abs(places) ** 2) / 18)
    picture = Picture(0, grey.astype(np.uint8), SimpleNamespace(shrink=1, finger_px=7, size=(80, 80)))

    assert is_printed(picture, SimpleNamespace(peak_px=40 + 40j), None) == is_chequered

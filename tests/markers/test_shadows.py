import pytest

from training.judging import judge


@pytest.mark.parametrize("seed", [1_000_027, 1_000_101])
def test_a_fingers_shadow_is_not_taken_for_a_print(seed):
    verdict = judge(seed, seconds=8)

    assert verdict.lighting == "front diffuse" and verdict.touches > 5
    assert [each for each in verdict.faults if each.kind == "miss"] == []

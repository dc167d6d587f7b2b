"""The accuracy gate: the whole tracker on random rigs that nothing was fitted to."""

import functools

import pytest

from training.accuracy.faults import counted, share_within
from training.judging import judge
from training.seeds import GATE
from training.workers import each

RIGS, SECONDS = 96, 8

# From `python -m training judge --rigs 96 --first 1000000`. Commit new figures that are better.
FAULTS = {"miss": 63, "ghost": 89, "break": 80}
WITHIN_A_FRAME = 0.876

# Another processor rounds differently, and that tips a few of the faults either way.
SHARE, SPARE = 0.05, 2


@pytest.mark.slow
@pytest.mark.gate
def test_faults_and_delay_are_as_committed():
    verdicts = each(functools.partial(judge, seconds=SECONDS), range(GATE, GATE + RIGS))

    assert sum(one.touches for one in verdicts) > 1200
    assert counted(verdicts) == pytest.approx(FAULTS, rel=SHARE, abs=SPARE)
    assert share_within(verdicts, 1) == pytest.approx(WITHIN_A_FRAME, abs=0.01)

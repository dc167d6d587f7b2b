"""The table of faults on random rigs."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import get_args

from training.judging import Kind, Verdict

CONTRASTS = {"under 3": (0, 3), "3 to 10": (3, 10), "over 10": (10, math.inf)}


def report(verdicts: Sequence[Verdict]) -> Iterator[str]:
    groups = {
        lighting: [each for each in verdicts if each.lighting == lighting]
        for lighting in sorted({each.lighting for each in verdicts})
    }
    calibrated = [each for each in verdicts if each.calibrated]
    groups["calibrated, in steady light"] = [each for each in calibrated if not each.disturbed]
    groups["calibrated, disturbed"] = [each for each in calibrated if each.disturbed]
    groups["not calibrated"] = [each for each in verdicts if not each.calibrated]
    for name, (least, most) in CONTRASTS.items():
        groups[f"contrast {name}"] = [each for each in verdicts if least <= each.contrast < most]
    yield "| Rigs | How many | Touches | Misses | Ghosts | Broken ids | At once | Within a frame | Lifts |"
    yield "|---|--:|--:|--:|--:|--:|--:|--:|--:|"
    for name, group in (groups | {"all": list(verdicts)}).items():
        touches, faults = sum(each.touches for each in group), counted(group)
        rates = [f"{1000 * faults[kind] / max(touches, 1):.1f}" for kind in get_args(Kind)]
        shares = [f"{share_within(group, frames):.0%}" for frames in (0, 1)]
        lifts = [frames for each in group for frames in each.lifts]  # the share within two frames
        shares.append(f"{sum(frames <= 2 for frames in lifts) / max(len(lifts), 1):.0%}")
        title = "FTIR" if name == "ftir" else name.capitalize()
        yield f"| {' | '.join([title, str(len(group)), str(touches), *rates, *shares])} |"


def counted(verdicts: Sequence[Verdict]) -> Counter[Kind]:
    return Counter(fault.kind for each in verdicts for fault in each.faults)


def share_within(verdicts: Sequence[Verdict], frames: int) -> float:
    """Of the touches that were found, those that went down no later than this after their first frame."""
    delays = [delay for each in verdicts for delay in each.delays]
    return sum(delay <= frames for delay in delays) / max(len(delays), 1)

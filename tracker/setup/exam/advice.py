"""What to do first about an exam that was failed, and what no exam can tell."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import cv2
import numpy as np
import scipy

from tracker.calibration.exam_file import Figure
from tracker.preview.stills import Still
from tracker.review.moments import Moment
from tracker.setup.meters import SHARP, blur_mm
from tracker.support.words import counted
from tracker.types import Array

NEAR_MM = 25  # of a reflection, a fault may be its doing
GLINT_FINGERS, GLINT_CONTRASTS = 4, 2  # a reflection is narrower than this, and brighter than so many fingers


class Looks(NamedTuple):
    """One camera's picture, while fingers were down."""

    name: str
    blur_mm: float
    glints_mm: Array  # the places of the bright spots of its background


def looks_of(stills: Sequence[Still]) -> Looks:
    """They are of one camera, and each has a touch."""
    view, background = stills[0].view, stills[0].background
    finger_grey = np.median(
        [each.contact.candidate.strength for one in stills for each in one.verdicts if each.id]
    )
    around = np.ones((round(GLINT_FINGERS * view.finger_px) | 1,) * 2, np.uint8)
    rows, columns = np.nonzero(
        (cv2.morphologyEx(background, cv2.MORPH_TOPHAT, around) > GLINT_CONTRASTS * finger_grey)
        & view.searched
    )
    blurs_mm = [each for each in map(blur_mm, stills) if each is not None]
    return Looks(stills[0].name, min(blurs_mm, default=0), view.point_mm(columns + 1j * rows))


def advice_for(
    figures: Mapping[str, Figure],
    faults: Sequence[Moment],
    cameras: Sequence[Looks],
    finger_mm: float,
    is_taught: bool,
) -> Iterator[str]:
    failed = {key for key, each in figures.items() if each.value is not None and not each.holds}
    if "contrast" in failed:
        yield "Light: fingers stand out too little. Add light, or go back to the Light step."
    for name, blur, glints_mm in cameras if failed else ():
        if blur > SHARP * finger_mm:
            yield f'Focus: camera "{name}" has {blur:.1f} mm of blur. Go back to the Aim step.'
        if near := [each for each in faults if abs(glints_mm - each.place_mm).min(initial=np.inf) < NEAR_MM]:
            yield (
                f'A reflection: camera "{name}" sees one beside {counted(len(near), "fault")}. '
                "Move or shade its lamp, or ignore it in the Mask step."
            )
    if failed & {"accuracy", "seam"}:
        yield "Calibration: touches are off their places. Calibrate again, and aim with care."
    if failed & {"resting", "moving"}:
        yield "Jitter: fix the cameras firmly, and use more light and less gain."
    if faults or "score" in failed:
        yield "A lesson: " + (
            "add a take, with the hands that sat this exam." if is_taught else "teach the table."
        )
    if any(each.value is None for each in figures.values()):
        yield "Sit the exam again, and do each part: some figures could not be measured."


def doubts_for(touches: int, faults: int, bare_s: float, bare_ghosts: int) -> list[str]:
    """The bounds hold 19 times in 20, if faults come independently."""
    in_touches, in_bare = (scipy.special.gammaincinv(count + 1, 0.95) for count in (faults, bare_ghosts))
    return [
        f"{counted(faults, 'fault')} in {counted(touches, 'touch')} show only, with 95 % confidence, "
        f"that the table makes under {1000 * in_touches / max(touches, 1):.0f} in a thousand such touches.",
        f"{counted(bare_ghosts, 'touch')} in {duration(bare_s)} show only that the bare table makes "
        f"under {3600 * in_bare / max(bare_s, 1):.1f} an hour. A longer watch says more.",
        "It cannot tell your aim from the table's error, a tap that you left out from one that was missed, "
        "or a hand that grazed the surface from a ghost.",
        "It saw one person's hands, in the light of that hour. It does not measure latency, or the outputs.",
    ]


def duration(seconds: float) -> str:
    return (
        f"{seconds:.0f} s"
        if seconds < 120
        else f"{seconds / 60:.0f} minutes"
        if seconds < 7200
        else f"{seconds / 3600:.1f} hours"
    )

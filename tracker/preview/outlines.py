"""What is drawn around each contact in a picture, with the decision that was made of it."""

import cmath
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tracker.data.decisions import Decision, Phase
from tracker.data.fingers import Candidate, Verdict
from tracker.geometry.view import View
from tracker.touches.decision import EVIDENCE
from tracker.types import Array

MOST_REJECTED = 48  # more would hide the picture
CIRCLE = np.exp(2j * np.pi * np.arange(16) / 16)
HEAP_FINGERS = 8  # about a hand. Nearer than this, one reason would be written over another


class Outline(NamedTuple):
    """One contact, as it is drawn."""

    points_px: Array  # complex, in the working picture
    decision: Decision
    id: int  # of its touch, or 0
    place_mm: complex
    label: str | None  # its reason, unless it plainly touches, or there is no room


def outlines_of(verdicts: Sequence[Verdict], view: View) -> list[Outline]:
    """Return every touch, and then what is seen and is none: palms first, and the rest by their scores."""
    touches = [each for each in verdicts if each.id]
    rejected = [each for each in verdicts if each.seen and not each.id]
    rejected.sort(key=lambda each: (each.decision.phase is not Phase.PALM, -each.contact.score))
    outlines = [_outline(each, view, is_labelled=each.decision is not EVIDENCE) for each in touches]
    labelled_px = list[complex]()
    for each in rejected[:MOST_REJECTED]:
        centre_px = each.contact.candidate.centre_px
        has_room = all(abs(other - centre_px) > HEAP_FINGERS * view.finger_px for other in labelled_px)
        outlines.append(_outline(each, view, has_room))
        labelled_px += [centre_px] * has_room
    return outlines


def _outline(verdict: Verdict, view: View, is_labelled: bool) -> Outline:
    label = verdict.decision.reason if is_labelled else None
    return Outline(
        _ellipse(verdict.contact.candidate, view),
        verdict.decision,
        verdict.id,
        verdict.contact.centre_mm,
        label,
    )


def _ellipse(candidate: Candidate, view: View) -> Array:
    difference, turn = cmath.polar(candidate.stretch)
    major, minor = (math.sqrt(2 * abs(candidate.spread + sign * difference)) for sign in (1, -1))
    ellipse = (major * CIRCLE.real + 1j * minor * CIRCLE.imag) * cmath.rect(1, turn / 2)
    pixel = np.clip([candidate.centre_px.imag, candidate.centre_px.real], 0, np.subtract(view.size[::-1], 1))
    along_x, along_y = view.axes_px[*pixel.astype(int)]
    return np.asarray(candidate.centre_px + ellipse.real * along_x + ellipse.imag * along_y)

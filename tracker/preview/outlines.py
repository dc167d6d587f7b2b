"""What is drawn around the fingertips in a picture, and around what is rejected, with the reason."""

import cmath
import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from tracker.data.fingers import Contact
from tracker.geometry.view import View
from tracker.types import Array

PALM = "palm or object"
MOST_OUTLINES = 48  # more would hide the picture
CIRCLE = np.exp(2j * np.pi * np.arange(16) / 16)
THUMB_FINGERS = 2.4  # the width of the widest touch
VISIBLE_GREY = 12  # about the least that shows on a screen
HEAP_FINGERS = 2  # what is rejected this near each other is one thing, with one label


class Outline(NamedTuple):
    """A candidate or a palm, as it is drawn."""

    points_px: Array  # complex, in the working picture
    flaw: str | None  # why it is no touch


def outlines_of(contacts: Sequence[Contact], change: Array, view: View) -> list[Outline]:
    """`change` is how far the working picture stands out from its background."""
    ranked = sorted(contacts[:MOST_OUTLINES], key=lambda each: (each.candidate.palm <= 0, -each.score))
    outlines = [*_palms(change, view), *(_outline(each, view) for each in ranked)]
    heaps: list[Outline] = []
    for outline in (each for each in outlines if each.flaw):
        for n, heap in enumerate(heaps):
            centre = outline.points_px.mean()
            inside_px = cv2.pointPolygonTest(
                _hull(heap.points_px), (float(centre.real), float(centre.imag)), True
            )
            if inside_px > -HEAP_FINGERS * view.finger_px:
                joined = _hull(np.append(heap.points_px, outline.points_px))
                heaps[n] = heap._replace(points_px=joined.view(np.complex64).ravel())
                break
        else:
            heaps.append(outline)
    return [each for each in outlines if not each.flaw] + heaps


def _palms(change: Array, view: View) -> list[Outline]:
    """A flat palm has no peak, so it is never a candidate."""
    thumb = np.ones((round(THUMB_FINGERS * view.finger_px) | 1,) * 2, np.uint8)
    broad = cv2.morphologyEx(change * view.searched, cv2.MORPH_OPEN, thumb)
    visible = broad > max(np.median(change) + VISIBLE_GREY, broad.max() / 2)
    contours = cv2.findContours(visible.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return [Outline(cv2.convexHull(each).reshape(-1, 2) @ [1, 1j], PALM) for each in contours[:MOST_OUTLINES]]


def _hull(points: Array) -> Array:
    return np.asarray(cv2.convexHull(points.astype(np.complex64).view(np.float32).reshape(-1, 2)))


def _outline(contact: Contact, view: View) -> Outline:
    candidate = contact.candidate
    difference, turn = cmath.polar(candidate.stretch)
    major, minor = (math.sqrt(2 * abs(candidate.spread + sign * difference)) for sign in (1, -1))
    ellipse = (major * CIRCLE.real + 1j * minor * CIRCLE.imag) * cmath.rect(1, turn / 2)
    pixel = np.clip([candidate.centre_px.imag, candidate.centre_px.real], 0, np.subtract(view.size[::-1], 1))
    along_x, along_y = view.axes_px[*pixel.astype(int)]
    return Outline(candidate.centre_px + ellipse.real * along_x + ellipse.imag * along_y, _flaw(contact))


def _flaw(contact: Contact) -> str | None:
    if contact.score > 0:
        return None
    if contact.score == -math.inf:
        return "off the surface"
    if contact.candidate.palm > 0:
        return PALM
    return "too faint" if contact.candidate.fingertip > 0 else "unlike a fingertip"

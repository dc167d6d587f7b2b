"""How a picture's light compares with its background's, told from the probes."""

import cv2
import numpy as np

from tracker.data.pictures import Light
from tracker.detect.binarize.contract import Binarizer, Findings
from tracker.detect.binarize.layout import GREY, Layout
from tracker.types import WHITE_GREY, Array

JUMP_GREY = 4  # the least change that counts: above a dark picture's noise
WHITE = WHITE_GREY * GREY
BLIND = 4  # times less light: a finger is then fainter than its lightest touch
BRIGHTER = 1.5  # times the light. A spot then gains a third of its contrast, and may pass for a finger


def compare_light(findings: Findings, layout: Layout, binarizer: Binarizer) -> Light:
    if not _has_changed(findings, layout.dark):
        return "steady"
    usual, now = _lights(findings.probes, layout.dark)
    if _mostly((now > WHITE) | (now < usual // BLIND)):
        return "blinding"
    if _mostly((usual > WHITE) | (usual < now // BLIND)):  # the background was learnt blind
        return "misleading"
    # The background is fetched only when the probes give cause: flicker changes the light often.
    brighter = _mostly(now > BRIGHTER * usual)
    shows_scenery = brighter and _any_is_scenery(findings.candidates, binarizer.planes().background, layout)
    return "misleading" if shows_scenery else "changed"


def _has_changed(findings: Findings, dark: bool) -> bool:
    """Whether most of the picture has left the background: a lamp, a flash, a covered lens."""
    if findings.mean_sizes[1] < 2 / 3 * JUMP_GREY * GREY:  # the usual case, and much quicker to tell
        return False
    _, differences, background = findings.probes
    light = 255 * GREY - background if dark else background
    changed = np.abs(differences) > np.maximum(light >> 3, JUMP_GREY * GREY)  # an eighth is more than flicker
    return bool(3 * np.count_nonzero(changed) > 2 * changed.size)


def _any_is_scenery(candidates: Array, background: Array, layout: Layout) -> bool:
    """Whether one that looks like a fingertip is a spot of the background, with more gain or light."""
    tips, square = candidates[candidates["shape"] > 0], np.ones((2 * layout.radius + 1,) * 2, np.uint8)
    spots, points = cv2.morphologyEx(background, cv2.MORPH_TOPHAT, square), tips["centre_px"] - layout.origin
    at = np.ravel_multi_index(np.rint([points.imag, points.real]).astype(int), spots.shape, "clip")
    return bool((spots.take(at) > tips["strength"] * GREY / (2 * BLIND)).any())


def _lights(probes: Array, dark: bool) -> list[Array]:
    """Return the background's, and the frame's."""
    _, differences, background = probes
    return [255 * GREY - each if dark else each for each in (background, background + differences)]


def _mostly(probes: Array) -> bool:
    return bool(2 * np.count_nonzero(probes) > probes.size)

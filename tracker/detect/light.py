"""How a picture's light compares with its background's, told from the probes."""

import cv2
import numpy as np

from tracker.data.pictures import Light
from tracker.detect.binarize.contract import Binarizer, Findings
from tracker.detect.binarize.layout import GREY, Layout
from tracker.support.statistics import median
from tracker.types import FLICKER, JUMP_GREY, WHITE_GREY, Array

WHITE = WHITE_GREY * GREY
BLIND = 4  # times less light: a finger is then fainter than its lightest touch


def compare_light(findings: Findings, dark: bool) -> Light:
    if not _has_changed(findings, dark):
        return "steady"
    usual, now = _lights(findings.probes, dark)
    if _mostly((now > WHITE) | (now < usual // BLIND)):
        return "blinding"
    if _mostly((usual > WHITE) | (usual < now // BLIND)):  # the background was learnt blind
        return "misleading"
    return "changed"


def without_scenery(findings: Findings, layout: Layout, binarizer: Binarizer) -> Array:
    """Return the candidates, less the background's own spots. More light or gain makes those stand out."""
    candidates, (usual, now) = findings.candidates, map(median, _lights(findings.probes, layout.dark))
    if now <= usual or not len(candidates):
        return candidates
    square, points = np.ones((2 * layout.radius + 1,) * 2, np.uint8), candidates["centre_px"] - layout.origin
    spots = cv2.morphologyEx(binarizer.background(), cv2.MORPH_TOPHAT, square)
    at = np.ravel_multi_index(np.rint([points.imag, points.real]).astype(int), spots.shape, "clip")
    return np.asarray(candidates[spots.take(at) * (now - usual) <= candidates["strength"] * GREY * usual])


def _has_changed(findings: Findings, dark: bool) -> bool:
    """Whether most of the picture has left the background: a lamp, a flash, a covered lens."""
    if findings.mean_sizes[1] < 2 / 3 * JUMP_GREY * GREY:  # the usual case, and much quicker to tell
        return False
    _, differences, background = findings.probes
    light = 255 * GREY - background if dark else background
    changed = np.abs(differences) > np.maximum(FLICKER * light, JUMP_GREY * GREY)
    return bool(3 * np.count_nonzero(changed) > 2 * changed.size)


def _lights(probes: Array, dark: bool) -> list[Array]:
    """Return the background's, and the frame's."""
    _, differences, background = probes
    return [255 * GREY - each if dark else each for each in (background, background + differences)]


def _mostly(probes: Array) -> bool:
    return bool(2 * np.count_nonzero(probes) > probes.size)

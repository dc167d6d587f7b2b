"""What a picture says of a camera's focus, its marks, its light and the lamps in its view."""

import math
from typing import Literal

import cv2
import numpy as np

from tracker.condition.alignment import Alignment
from tracker.condition.landmarks import CORNERS, FEWEST, Landmarks
from tracker.condition.survey import survey
from tracker.config import Region
from tracker.geometry.correction import NO_CORRECTION, SamplePoints
from tracker.geometry.mount import thumbnail_of
from tracker.preview.stills import Still
from tracker.support.steps import at_once
from tracker.touches.decision import TOO_FAINT
from tracker.types import WHITE_GREY

LONGEST_PX, SMOOTHING_PX = 640, 1  # enough for a blur that matters, and quick
WIDER = 1.3  # than its share of the surface is what a camera usually sees
STEEPEST = 99.95  # the percentile of the slopes from which they are edges
EDGE = 6  # times the median slope: noise alone stays under 4
HALO_FINGERS = 1  # around a lamp, where its glare still hides a finger
SHARP = 0.25  # of a fingertip: with more blur, two that touch run together
CLEAR_CONTRAST = 20  # times the noise. A candidate needs 5, and a light or fast touch has a third of a press
BLACK_GREY = 3  # a lens cap, or no light at all
MOST_LAMPS = 8  # the largest: more would not be dealt with one by one

Meter = Literal["focus", "light", "lamps"]


def contrast(still: Still) -> float | None:
    """Return that of the clearest fingertip, in times the noise. What only looks like one is no reading."""
    strengths = [
        each.contact.candidate.strength
        for each in still.verdicts
        if each.seen and each.contact.candidate.shape > 0 and (each.id or each.decision is TOO_FAINT)
    ]
    return max(strengths) / still.seen.grid.noise_grey if strengths else None


def blur_mm(still: Still) -> float | None:
    """Return the sigma of the steepest edges, if there are any, from their height over their slope."""
    view, longest_px = still.view, min(max(still.frame.shape), LONGEST_PX)
    picture = cv2.GaussianBlur(still.picture("raw", longest_px).astype(np.float32), (0, 0), SMOOTHING_PX)
    slopes = cv2.magnitude(*(cv2.Sobel(picture, -1, n, 1 - n, ksize=1, scale=0.5) for n in (0, 1)))
    median, steep = np.percentile(slopes[::2, ::2], (50, STEEPEST))
    if not (edges := slopes > max(steep, EDGE * median, 0.5)).any():
        return None
    per_working_px = longest_px / max(view.size)
    around = np.ones((round(2 * view.finger_px * per_working_px) | 1,) * 2, np.uint8)
    heights = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, around)
    sigma_px = float(np.median(heights[edges] / slopes[edges])) / math.sqrt(2 * math.pi)
    pitch_mm = float(np.median(view.pitch_mm)) * (1 if view.mount.samples else WIDER) / per_working_px
    return math.sqrt(max(sigma_px**2 - SMOOTHING_PX**2, 0)) * pitch_mm


def corners_to_mark(still: Still) -> tuple[str, ...]:
    """Return where the camera needs marks to be watched, with its background as the calibration's view."""
    view, mapping = still.view, still.view.mount.mapping
    empty = np.where(view.searched, still.background, still.working)  # it is blank elsewhere
    landmarks = Landmarks(thumbnail_of(empty), mapping, view.surface, still.settings)
    if landmarks.weights.sum() >= FEWEST:
        probes = SamplePoints(mapping, view.surface)
        now = at_once(
            survey(landmarks, probes, thumbnail_of(still.working), landmarks.span_px, NO_CORRECTION)
        )
        doubt_mm = now.doubt_mm * (1 if view.mount.samples else WIDER)
        if Alignment(landmarks, probes, correcting=False).would_show_a_knock(now.share, doubt_mm):
            return ()
    return landmarks.bare or CORNERS


def is_black(still: Still) -> bool:
    return bool(np.percentile(still.working, 99.9) <= BLACK_GREY)


def white_share(still: Still) -> float:
    searched = still.view.searched
    return float(np.mean(still.working[searched] >= WHITE_GREY)) if searched.any() else 0.0


def lamps(still: Still) -> list[Region]:
    """Return a box around each white patch of the background that is not ignored. No finger shows there."""
    view, size = still.view, np.array(still.view.size)
    white = (still.background >= WHITE_GREY) & view.searched
    halo = np.ones((2 * round(HALO_FINGERS * view.finger_px) + 1,) * 2, np.uint8)
    boxes = cv2.connectedComponentsWithStats(cv2.dilate(white.view(np.uint8), halo))[2][1:]
    return [
        tuple((np.append(box[:2], box[:2] + box[2:4]) / np.tile(size, 2)).tolist())
        for box in sorted(boxes, key=lambda box: -box[cv2.CC_STAT_AREA])[:MOST_LAMPS]
    ]

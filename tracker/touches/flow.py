"""Optical flow as a cue to where each finger went, on a small patch around it."""

from collections.abc import Sequence

import cv2
import numpy as np

from tracker.data.pictures import Picture
from tracker.geometry.view import View
from tracker.touches.finger import Finger
from tracker.types import Array

REACH_MM = 70  # 2 m/s at 30 fps
PATCH_PX = 64  # the side to which a finger's surroundings are scaled
CONTRAST_GREY = 8  # a patch with less holds no finger
FARNEBACK = {"pyr_scale": 0.5, "levels": 1, "iterations": 3, "poly_n": 7, "poly_sigma": 1.5}
GO_ON = cv2.OPTFLOW_USE_INITIAL_FLOW
ROUNDS = ((10, 31), (3, 15))  # blur and window: flow is found only where a spot overlaps its earlier self
MATCH = 0.7  # how well the finger must look like itself at the place where the flow leads
TIP = np.s_[PATCH_PX // 2 - 5 : PATCH_PX // 2 + 5]


class FlowCue:
    """Compares each camera's frame with its last one."""

    def __init__(self) -> None:
        self._before: dict[int, Array] = {}

    def measure(self, camera: int, picture: Picture, fingers: Sequence[Finger]) -> dict[int, complex]:
        """Return, by index, where each finger has gone since this camera's last frame, if that is sure."""
        _, frame, view = picture
        before, self._before[camera] = self._before.get(camera, frame), frame.copy()
        scale, places_mm = view.scale * frame.shape[1] / view.mount.mapping.size[0], {}
        for index, finger in enumerate(fingers):
            if (last := finger.sightings.get(camera)) and not last.misses:
                centre = last.contact.candidate.centre_px
                at = ((centre.real + 0.5) * scale - 0.5, (centre.imag + 0.5) * scale - 0.5)
                pitch_mm = abs(_place_mm(view, centre + 1) - _place_mm(view, centre)) + 1e-6
                side = min(round(2 * REACH_MM / pitch_mm * scale), max(frame.shape))
                if (shift := _shift(_patch(before, at, side), _patch(frame, at, side))) is not None:
                    places_mm[index] = _place_mm(view, centre + shift * side / PATCH_PX / scale)
        return places_mm


def _place_mm(view: View, point_px: complex) -> complex:
    return complex(*view.to_mm(point_px.real, point_px.imag))


def _patch(frame: Array, centre: tuple[float, float], side: int) -> Array:
    whole = cv2.getRectSubPix(frame, (side, side), centre)
    return np.asarray(cv2.resize(whole, (PATCH_PX, PATCH_PX), interpolation=cv2.INTER_AREA))


def _spread(patch: Array, blur_px: int) -> Array:
    spots = cv2.absdiff(patch, int(np.median(patch))).astype(np.float32) ** 2  # bright or dark
    return np.asarray(cv2.normalize(cv2.GaussianBlur(spots, (0, 0), blur_px), None, 0, 255, cv2.NORM_MINMAX))


def _shift(before: Array, after: Array) -> complex | None:
    if np.ptp(before) < CONTRAST_GREY:
        return None
    flow = np.zeros((PATCH_PX, PATCH_PX, 2), np.float32)
    for blur_px, window_px in ROUNDS:
        pair = [_spread(patch, blur_px) for patch in (before, after)]
        cv2.calcOpticalFlowFarneback(*pair, flow, winsize=window_px, flags=GO_ON, **FARNEBACK)
        flow[:] = flow[TIP, TIP].mean(axis=(0, 1))
    dx, dy = flow[0, 0].tolist()
    middle = (PATCH_PX - 1) / 2
    found = cv2.getRectSubPix(after, before[TIP, TIP].shape, (middle + dx, middle + dy))
    alike = cv2.matchTemplate(found, before[TIP, TIP], cv2.TM_CCOEFF_NORMED).item()
    return complex(dx, dy) if alike > MATCH else None

"""The cameras' pictures, corrected and joined into one of the surface."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
import scipy

from tracker.geometry.view import View
from tracker.preview.stills import Still
from tracker.types import Array, Size

COARSE = 192  # points along a side at which the mapping is inverted


def joined(stills: Sequence[Still], size: Size) -> Array:
    total = np.zeros(size[::-1], np.float32)
    maps = _maps(tuple((each.view, each.frame.shape[1]) for each in stills), size)
    for still, (where, share) in zip(stills, maps, strict=True):
        cv2.accumulateProduct(
            cv2.remap(still.frame, where, None, cv2.INTER_LINEAR).astype(np.float32), share, total
        )
    return np.asarray(cv2.convertScaleAbs(total))


@lru_cache(1)
def _maps(cameras: tuple[tuple[View, int], ...], size: Size) -> list[tuple[Array, Array]]:
    inverses = [_inverse(*each, size) for each in cameras]
    weights = sum(weight for _, weight in inverses) + np.float32(1e-12)
    return [(where, weight / weights) for where, weight in inverses]


def _inverse(view: View, frame_width: int, size: Size) -> tuple[Array, Array]:
    """Return, for each pixel of the joined picture, its place in the frame and this camera's say in it."""
    height, width = view.trust.shape
    x, y = np.meshgrid(*(np.linspace(0, side - 1, 64).round().astype(int) for side in (width, height)))
    near = cv2.dilate(view.in_view[y, x].view(np.uint8), None) > 0
    x, y, surface = x[near], y[near], view.surface
    if len(x) < 16:
        return np.zeros((size[1], size[0], 2), np.float32), np.zeros(size[::-1], np.float32)
    reduced = frame_width / view.mount.mapping.size[0]
    known = [(view.to_frame(axis) + 0.5) * reduced - 0.5 for axis in (x, y)] + [view.trust[y, x]]
    shares = (np.arange(COARSE) + 0.5) / COARSE
    wanted = tuple(np.meshgrid(shares * surface.width_mm, shares * surface.height_mm))
    found = scipy.interpolate.griddata(view.to_mm(x, y), np.column_stack(known), wanted).astype(np.float32)
    found = np.nan_to_num(cv2.resize(found, size))
    return np.ascontiguousarray(found[..., :2]), found[..., 2]

"""Noticing that two cameras have changed places since calibration."""

import cv2
import numpy as np

from tracker.types import Array

CLEARLY = 2  # times as unlike its own empty view as the other's


def pattern_of(view: Array) -> Array:
    """Keep what tells views apart: not their brightness, nor the vignetting that they share."""
    picture = cv2.resize(view, (64, 48), interpolation=cv2.INTER_AREA).astype(np.float32)
    detail = cv2.GaussianBlur(picture, (0, 0), 1) - cv2.GaussianBlur(picture, (0, 0), 6)
    return np.asarray(detail / (np.linalg.norm(detail) + 1e-6))


def are_swapped(stored: tuple[Array, Array], seen: tuple[Array, Array]) -> bool:
    """Each is a pattern of two cameras. Views that look alike are never accused."""
    return all(
        np.linalg.norm(now - own) > CLEARLY * np.linalg.norm(now - other) + 0.1
        for now, own, other in zip(seen, stored, stored[::-1], strict=True)
    )

"""Checking the frames that callers hand in."""

import math

import cv2
import numpy as np

from tracker.errors import InputError
from tracker.types import MAX_SIDE_PX, Array, Size


def check_size(size: Size, source: str) -> None:
    if not 0 < min(size) <= max(size) <= MAX_SIDE_PX:
        raise InputError(
            f"{source} is {size_text(size)} pixels, and a side may be 1 to {MAX_SIDE_PX}. Use another size."
        )


def size_of(frame: Array) -> Size:
    return frame.shape[1], frame.shape[0]


def reduced_size(size: Size, shrink: int | None) -> Size:
    """Return the size of a frame that the JPEG decoder has shrunk."""
    return math.ceil(size[0] / (shrink or 1)), math.ceil(size[1] / (shrink or 1))


def full_size(frame_size: Size, expected: Size, shrink: int | None) -> Size:
    """Return the size of a frame as the camera took it. A recording of version 1 may hold them shrunk."""
    return expected if frame_size == reduced_size(expected, shrink) else frame_size


def size_text(size: Size) -> str:
    return f"{size[0]}x{size[1]}"


def misfit_text(size: Size, calibrated: Size) -> str:
    """Return what follows the name of a camera that does not fit its calibration."""
    return (
        f"was calibrated at {size_text(calibrated)} pixels, and its frames are {size_text(size)}. "
        "Check the order and size of the cameras, or calibrate again."
    )


def grey(frame: Array) -> Array:
    """Return a grey or BGR frame as grey."""
    if not isinstance(frame, np.ndarray) or frame.dtype not in (np.uint8, np.uint16):
        raise InputError(
            f"A frame must be a uint8 or uint16 array or the bytes of a JPEG, "
            f"not {getattr(frame, 'dtype', type(frame).__name__)}."
        )
    if frame.ndim < 2 or frame.shape[2:] not in ((), (1,), (3,)):
        raise InputError(f"A frame must be grey (H, W) or BGR (H, W, 3), not of shape {frame.shape}.")
    check_size(size_of(frame), "A frame")
    if frame.ndim == 2:
        return frame
    return frame[..., 0] if frame.shape[2] == 1 else np.asarray(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY))


def nearest(plane: Array, points_px: Array) -> Array:
    """Return the plane's values at the pixels that are nearest to these complex points."""
    pixels = np.rint([points_px.imag, points_px.real]).astype(int)
    return np.asarray(plane.take(np.ravel_multi_index(tuple(pixels), plane.shape, "clip")))

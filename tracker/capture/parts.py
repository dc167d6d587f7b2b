"""From what a device sends to one camera's picture: its part of it, in 8 bits."""

import cv2
import numpy as np

from tracker.capture.jpeg import picture_of
from tracker.config import WHOLE, Camera
from tracker.errors import InputError
from tracker.support.frames import size_of
from tracker.types import Array, Frame, Size

DARKEST_16_BITS = 1 << 12  # a picture that stays below this may well have 10 or 12 bits
COARSEST_STEP = 64  # unless its values are this far apart: then they fill the high bits


def box_of(settings: Camera, size: Size) -> tuple[int, int, int, int]:
    """Return the left, top, width and height of a camera's part, in pixels."""
    left, top, right, bottom = (
        round(share * side) for share, side in zip(settings.part, size * 2, strict=True)
    )
    return min(left, size[0] - 1), min(top, size[1] - 1), max(right - left, 1), max(bottom - top, 1)


def part_of(picture: Array, settings: Camera) -> Array:
    if settings.part != WHOLE:
        left, top, width, height = box_of(settings, size_of(picture))
        picture = picture[top : top + height, left : left + width]
    return picture if picture.dtype == np.uint8 else to_8_bits(picture, (1 << (settings.bits or 16)) - 1)


def camera_picture(frame: Frame | None, settings: Camera) -> Array | None:
    """Return it at full size, for other uses than tracking."""
    return None if (picture := picture_of(frame)) is None else part_of(picture, settings)


def to_8_bits(picture: Array, white: int) -> Array:
    return np.asarray(cv2.convertScaleAbs(picture, alpha=256 / (white + 1) if white > 255 else 255 / white))


def check_depth(picture: Array, settings: Camera, name: str) -> None:
    """Read as 16 bits, a picture of 10 is black, and would give no touches and no error."""
    if picture.dtype == np.uint8 or settings.bits or not 0 < picture.max() < DARKEST_16_BITS:
        return
    if np.gcd.reduce(picture, axis=None) < COARSEST_STEP:
        raise InputError(
            f'Camera "{name}" has 16-bit frames whose brightest value is {picture.max()}. '
            "Say how many bits it uses, under its [[camera]]: bits = 10, 12 or 16."
        )

"""Pictures to grey, without a trip through BGR."""

from pathlib import Path

import cv2
import imagesize
import numpy as np

from tracker.errors import InputError
from tracker.frames import check_size
from tracker.types import Array

SUFFIXES = (".pgm", ".png", ".jpg", ".jpeg")
JPEG_END = b"\xff\xd9"
GREY_AT = {
    1: cv2.IMREAD_GRAYSCALE,
    2: cv2.IMREAD_REDUCED_GRAYSCALE_2,
    4: cv2.IMREAD_REDUCED_GRAYSCALE_4,
    8: cv2.IMREAD_REDUCED_GRAYSCALE_8,
}


def decode_jpeg(data: Array, shrink: int = 1) -> Array | None:
    """Return None for a JPEG that was cut short: its missing part would look like a change of light."""
    if JPEG_END not in data.tobytes():
        return None
    try:
        frame: Array | None = cv2.imdecode(data, GREY_AT[shrink] | cv2.IMREAD_IGNORE_ORIENTATION)
    except cv2.error:  # a damaged header
        return None
    return frame


def read_image(path: Path) -> Array | None:
    """Return None for a file that is not a whole picture."""
    try:
        size, data = imagesize.get(path), np.fromfile(path, np.uint8)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except ValueError:
        return None
    if min(size) <= 0:
        return None
    check_size(size, str(path))
    if path.suffix.lower() in (".jpg", ".jpeg"):
        return decode_jpeg(data)
    frame: Array | None = cv2.imdecode(data, cv2.IMREAD_GRAYSCALE)
    return frame

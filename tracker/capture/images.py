"""Pictures to grey, without a trip through BGR."""

from pathlib import Path

import cv2
import imagesize
import numpy as np

from tracker.errors import InputError
from tracker.support.frames import check_size, reduced_size
from tracker.types import Array

try:
    import simplejpeg  # OpenCV's libjpeg writes a warning to standard error for each frame of many webcams
except ImportError:  # 32-bit ARM has no wheel of it
    simplejpeg = None

SUFFIXES = (".pgm", ".png", ".jpg", ".jpeg")
JPEG_END = b"\xff\xd9"
REDUCED = {1: 0, 2: 16, 4: 32, 8: 64}  # cv2.IMREAD_REDUCED_GRAYSCALE_N


def decode_jpeg(data: Array, shrink: int = 1) -> Array | None:
    """Return None for a JPEG that was cut short: its missing part would look like a change of light."""
    if JPEG_END not in data.tobytes():
        return None
    try:
        if not simplejpeg:
            return cv2.imdecode(data, REDUCED[shrink] | cv2.IMREAD_IGNORE_ORIENTATION)  # type: ignore[no-any-return]
        height, width, *_ = simplejpeg.decode_jpeg_header(data.ravel(), strict=False)
        check_size((width, height), "A JPEG")
        least = reduced_size((width, height), shrink)
        frame = simplejpeg.decode_jpeg(
            data.ravel(), "GRAY", min_width=least[0], min_height=least[1], strict=False
        )
    except (cv2.error, ValueError):  # a damaged header
        return None
    return np.asarray(frame[..., 0])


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

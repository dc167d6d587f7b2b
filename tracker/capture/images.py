"""Picture files as frames."""

from pathlib import Path

import cv2
import imagesize
import numpy as np

from tracker.errors import InputError
from tracker.support.frames import check_size
from tracker.types import Array, Frame

SUFFIXES = (".pgm", ".png", ".jpg", ".jpeg")


def read_image(path: Path) -> Frame | None:
    """Return a JPEG as it is, another picture in grey, and None for a file that is no picture."""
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
        return data.tobytes()
    frame: Array | None = cv2.imdecode(data, cv2.IMREAD_GRAYSCALE)
    return frame

"""Picture files as frames."""

import re
from pathlib import Path

import cv2
import imagesize
import numpy as np

from tracker.capture.parts import to_8_bits
from tracker.errors import InputError
from tracker.support.frames import check_size
from tracker.types import Array, Frame

SUFFIXES = (".pgm", ".png", ".jpg", ".jpeg")
PGM_HEADER = re.compile(rb"P([25])(?:(?:\s|#[^\r\n]*[\r\n])+(\d+)){3}")  # the last number is white


def read_image(path: Path) -> Frame | None:
    """Return a JPEG as it is, another picture in grey of 8 or 16 bits, and None for any other file."""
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
    frame: Array | None = cv2.imdecode(data, cv2.IMREAD_ANYDEPTH)
    if frame is None or not (header := PGM_HEADER.match(data.data)):
        return frame
    white = int(header[2])
    # OpenCV scales only the text form of 8 bits. The largest white says nothing of the bits in use.
    return frame if white == 65_535 or (header[1] == b"2" and white < 256) else to_8_bits(frame, white)

"""Picture files as frames."""

import contextlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np

from tracker.capture.headers import JPEG, LONGEST_HEADER, PGM_HEADER, picture_size
from tracker.capture.parts import to_8_bits
from tracker.errors import InputError
from tracker.support.frames import check_size
from tracker.types import Array, Frame, Size

SUFFIXES = (".pgm", ".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff")
MOST_BYTES_A_PIXEL = 8  # four channels of 16 bits


def is_folder(path: Path) -> bool:
    """Refuse what is neither a folder nor a file: a pipe or a device may never end."""
    try:
        mode = path.stat().st_mode
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if not (stat.S_ISDIR(mode) or stat.S_ISREG(mode)):
        raise InputError(f"{path} is a device or a pipe. Record it to a file, and give that.")
    return stat.S_ISDIR(mode)


def read_image(path: Path) -> Frame | None:
    """Return a JPEG as it is, another picture in grey of 8 or 16 bits, and None for any other file."""
    if is_folder(path):
        return None
    with _opened(path) as file:
        if not (size := _checked_size(file, path)):
            return None
        if file.seek(0, os.SEEK_END) > MOST_BYTES_A_PIXEL * size[0] * size[1] + LONGEST_HEADER:
            raise InputError(f"{path} is far too long for one picture. Save each frame to a file of its own.")
        file.seek(0)
        data = file.read()
    return data if data.startswith(JPEG) else _decoded(data, path)


def check_if_picture(path: Path) -> None:
    """FFmpeg takes a picture for a video, and decodes it before it tells its size."""
    with _opened(path) as file:
        _checked_size(file, path)


def _checked_size(file: BinaryIO, path: Path) -> Size | None:
    if not (size := picture_size(file)) or min(size) <= 0:
        return None
    check_size(size, str(path))
    return size


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def _decoded(data: bytes, path: Path) -> Array | None:
    try:
        frame: Array | None = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_ANYDEPTH)
    except cv2.error:
        return None
    if frame is not None and frame.dtype not in (np.uint8, np.uint16):
        raise InputError(f"{path} has pixels of type {frame.dtype}. Save it with 8 or 16 bits, unsigned.")
    if frame is None or not (header := PGM_HEADER.match(data)):
        return frame
    white = int(header[4])
    # OpenCV scales only the text form of 8 bits. The largest white says nothing of the bits in use.
    return frame if white == 65_535 or (header[1] in b"23" and white < 256) else to_8_bits(frame, white)

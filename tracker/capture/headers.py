"""A picture's size as its decoder will take it, known before a pixel is decoded."""

import re
import struct
from typing import Any, BinaryIO

from tracker.capture.jpeg import claimed_size
from tracker.types import Size

JPEG = b"\xff\xd8"
_NUMBER = rb"(?:\s|#[^\r\n]*+[\r\n])++(\d{1,12})(?=\s)"
PGM_HEADER = re.compile(rb"P([2356])" + _NUMBER * 3)  # the form, the width, the height, and white
LONGEST_HEADER = 1 << 24  # with thumbnails and the like

# By TIFF's version: the layouts of its header, of a count of entries, and of one entry.
TIFF_LAYOUTS = {42: ("I", "H", "HHI4s"), 43: ("4xQ", "Q", "HHQ8s")}
TIFF_NUMBERS = {3: "H", 4: "I", 16: "Q"}
TIFF_SIDES = {256: 0, 257: 1, 322: 0, 323: 1}  # of the picture, and of a tile, which is decoded whole
MOST_TIFF_ENTRIES = 4096  # as in libtiff


def picture_size(file: BinaryIO) -> Size | None:
    """Return None unless it is a JPEG, PNG, BMP, TIFF or PGM, with a sound header."""
    data = file.read(LONGEST_HEADER)
    try:
        if data[:2] == JPEG:
            return claimed_size(data)
        if data[:4] == b"\x89PNG" and data[12:16] == b"IHDR":
            return struct.unpack_from(">II", data, 16)
        if data[:2] == b"BM":  # the oldest header has shorter numbers, and a height may be negative
            width, height = struct.unpack_from("<HH" if data[14:18] == b"\x0c\0\0\0" else "<ii", data, 18)
            return width, abs(height)
        if data[:2] in (b"II", b"MM"):
            return _tiff_size(file, "<" if data[:2] == b"II" else ">")
    except (struct.error, KeyError, ValueError, OSError):
        return None
    return (int(header[2]), int(header[3])) if (header := PGM_HEADER.match(data)) else None


def _tiff_size(file: BinaryIO, order: str) -> Size | None:
    """A side that is given twice counts as the larger."""

    def take(layout: str) -> tuple[Any, ...]:
        return struct.unpack(order + layout, file.read(struct.calcsize(order + layout)))

    file.seek(2)
    (header, count, entry), sides = TIFF_LAYOUTS[take("H")[0]], [0, 0]
    file.seek(*take(header))
    if (entries := take(count)[0]) > MOST_TIFF_ENTRIES:
        return None
    for tag, kind, _, value in map(take, [entry] * entries):
        if (axis := TIFF_SIDES.get(tag)) is not None:
            sides[axis] = max(sides[axis], *struct.unpack_from(order + TIFF_NUMBERS[kind], value))
    return sides[0], sides[1]

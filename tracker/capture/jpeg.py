"""A JPEG's grey plane, at a fraction of its size, if the JPEG is whole."""

import functools
import re
from importlib.util import find_spec

import numpy as np

from tracker.support.frames import reduced_size
from tracker.types import MAX_CAMERAS, MAX_SIDE_PX, Array, Frame, Size

if find_spec("simplejpeg"):  # Debian lacks it, and 32-bit ARM has no wheel
    import simplejpeg as libjpeg
else:
    from tracker.capture import turbojpeg as libjpeg

END, START_OF_SCAN = b"\xff\xd9", 0xDA
SEGMENT = re.compile(rb"\xff([\xc0-\xcf\xda-\xfe])(..)", re.DOTALL)
MOST_SEGMENTS = 1000  # a camera writes about ten
RESTART = re.compile(rb"\xff([\xd0-\xd7])")
PADDING = re.compile(r"extraneous bytes before marker 0xd(\d)")  # many webcams pad their frames

_tidy_headers: tuple[bytes, ...] = ()  # the latest. Most cameras send the same with each frame


def jpeg_size(data: bytes) -> Size | None:
    """Return None if the header is damaged, or claims more than any camera has."""
    size = claimed_size(data)
    return size if size and 0 < min(size) <= max(size) <= MAX_SIDE_PX else None


def claimed_size(data: bytes) -> Size | None:
    data, scan = _tidied(data)
    return _size_in(data[:scan])


@functools.lru_cache(MAX_CAMERAS)
def _size_in(headers: bytes) -> Size | None:
    try:
        height, width, *_ = libjpeg.decode_jpeg_header(headers + END)
    except (ValueError, KeyError):
        return None
    return width, height


def headers_of(data: bytes) -> bytes:
    data, scan = _tidied(data)
    return data[:scan]


def decode_into(data: bytes, frame: Array) -> bool:
    """Fill a frame of the JPEG's size, or of a half, quarter or eighth of it. Return whether it was whole.

    With a piece missing, the rest decodes into a shifted picture, and runs out before the last row.
    """
    data, scan = _tidied(data)
    try:
        libjpeg.decode_jpeg(
            data if data.endswith(END) else data + END,
            "GRAY",
            min_height=len(frame),
            min_width=frame.shape[1],
            buffer=frame,
        )
    except (ValueError, KeyError) as error:
        # libjpeg names only its first complaint, so padding at a restart marker could hide a loss after it.
        padding = PADDING.search(str(error))
        return bool(padding and (padding[1] == "9" or _restarts_in_turn(data, scan)))
    return True


def _tidied(data: bytes) -> tuple[bytes, int]:
    """Return it with no padding between its headers, at which the decoder would stop, and where they end."""
    for known in _tidy_headers:
        if data.startswith(known):
            return data, len(known)
    at, headers, padded = 2, [data[:2]], False
    while len(headers) < MOST_SEGMENTS and (segment := SEGMENT.search(data, at)):
        padded, at = padded or segment.start() > at, segment.start() + 2 + int.from_bytes(segment[2])
        headers.append(data[segment.start() : at])
        if ord(segment[1]) == START_OF_SCAN:
            if not padded and at <= len(data):
                _remember(data[:at])
            break
    return (b"".join([*headers, data[at:]]), sum(map(len, headers))) if padded else (data, at)


def _remember(headers: bytes) -> None:
    global _tidy_headers
    _tidy_headers = (headers, *_tidy_headers[:MAX_CAMERAS])


def _restarts_in_turn(data: bytes, scan: int) -> bool:
    return all(ord(marker) % 8 == n % 8 for n, marker in enumerate(RESTART.findall(data, scan)))


def picture_of(frame: Frame | None, shrink: int = 1) -> Array | None:
    """Return any frame as an array, for other uses than tracking."""
    if not isinstance(frame, bytes):
        return frame
    if not (size := jpeg_size(frame)):
        return None
    picture = np.empty(reduced_size(size, shrink)[::-1], np.uint8)
    return picture if decode_into(frame, picture) else None


def frame_size(frame: Frame) -> Size | None:
    return jpeg_size(frame) if isinstance(frame, bytes) else (frame.shape[1], frame.shape[0])

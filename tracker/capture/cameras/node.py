"""A Video4Linux node: the kernel's calls, and no judgement. Each raises OSError."""

import contextlib
import ctypes
import errno
import fcntl
import mmap
import os
import select
from pathlib import Path
from typing import Any, NamedTuple

import videodev2 as v4l2

from tracker.types import Size

BUFFERS = 4  # one would halve the rate; the camera's thread keeps them empty
PICTURES = v4l2.V4L2_CAP_VIDEO_CAPTURE | v4l2.V4L2_CAP_VIDEO_CAPTURE_MPLANE
NO_CAMERA = v4l2.V4L2_CAP_VIDEO_M2M | v4l2.V4L2_CAP_VIDEO_M2M_MPLANE
ENUM_FRAMEINTERVALS = 0xC034564B  # videodev2 lacks it, and its struct


class Interval(ctypes.Structure):
    """The kernel's v4l2_frmivalenum, for a discrete interval."""

    _fields_ = (
        *((name, ctypes.c_uint32) for name in ("index", "format", "width", "height", "type")),
        ("numerator", ctypes.c_uint32),
        ("denominator", ctypes.c_uint32),
        ("rest", ctypes.c_uint32 * 6),
    )


class Mode(NamedTuple):
    """What the driver has agreed to."""

    fourcc: str
    size: Size
    stride: int
    fps: float | None


class Buffer(NamedTuple):
    """One frame, as the driver describes it."""

    data: bytes
    stamp_s: float
    sequence: int
    flagged: bool  # as an error


class Node:
    """An open node."""

    def __init__(self, path: Path) -> None:
        self._fd, self._maps = os.open(path, os.O_RDWR | os.O_NONBLOCK), list[mmap.mmap]()
        try:
            about = self._call(v4l2.VIDIOC_QUERYCAP, v4l2.v4l2_capability())
        except OSError:
            self.close()
            raise
        self._abilities = about.device_caps
        self.driver, self.card, self.bus = map(_text, (about.driver, about.card, about.bus_info))
        self.is_metadata = (
            bool(self._abilities & v4l2.V4L2_CAP_META_CAPTURE) and not self._abilities & PICTURES
        )
        self._planar = not self._abilities & v4l2.V4L2_CAP_VIDEO_CAPTURE
        self._type = (
            v4l2.V4L2_BUF_TYPE_VIDEO_CAPTURE_MPLANE if self._planar else v4l2.V4L2_BUF_TYPE_VIDEO_CAPTURE
        )

    @property
    def is_camera(self) -> bool:
        """A board's codecs and image processors deliver pictures too, but have no input of their own."""
        try:
            self._call(v4l2.VIDIOC_ENUMINPUT, v4l2.v4l2_input())
        except OSError:
            return False
        return bool(self._abilities & PICTURES) and not self._abilities & (NO_CAMERA | v4l2.V4L2_CAP_IO_MC)

    def formats(self) -> list[str]:
        found: list[str] = []
        with contextlib.suppress(OSError):
            while True:
                each = self._call(v4l2.VIDIOC_ENUM_FMT, v4l2.v4l2_fmtdesc(index=len(found), type=self._type))
                found.append(_fourcc(each.pixelformat))
        return found

    def set_mode(self, fourcc: str, size: Size, fps: float) -> Mode:
        layout, timing = v4l2.v4l2_format(type=self._type), v4l2.v4l2_streamparm(type=self._type)
        picture, period = (
            layout.fmt.pix_mp if self._planar else layout.fmt.pix,
            timing.parm.capture.timeperframe,
        )
        (picture.width, picture.height), picture.pixelformat = size, v4l2.v4l2_fourcc(*fourcc.ljust(4))
        self._call(v4l2.VIDIOC_S_FMT, layout)
        # The PS3 Eye's driver confirms any rate, and then runs at one from its list.
        period.numerator, period.denominator = min(
            self._periods(picture),
            key=lambda each: abs(each[1] / each[0] - fps),
            default=(1000, round(1000 * fps)),
        )
        try:
            self._call(v4l2.VIDIOC_S_PARM, timing)
            rate = period.denominator / period.numerator if period.numerator else None
        except OSError:
            rate = None
        stride = (picture.plane_fmt[0] if self._planar else picture).bytesperline
        return Mode(_fourcc(picture.pixelformat), (picture.width, picture.height), stride, rate)

    def limits(self, control: int) -> tuple[int, int] | None:
        try:
            found = self._call(v4l2.VIDIOC_QUERYCTRL, v4l2.v4l2_queryctrl(id=control))
        except OSError:
            return None
        return found.minimum, found.maximum

    def get(self, control: int) -> int:
        return int(self._call(v4l2.VIDIOC_G_CTRL, v4l2.v4l2_control(id=control)).value)

    def set(self, control: int, value: int) -> None:
        self._call(v4l2.VIDIOC_S_CTRL, v4l2.v4l2_control(id=control, value=value))

    def start(self) -> None:
        request = v4l2.v4l2_requestbuffers(count=BUFFERS, type=self._type, memory=v4l2.V4L2_MEMORY_MMAP)
        for index in range(self._call(v4l2.VIDIOC_REQBUFS, request).count):
            buffer, plane = self._buffer(v4l2.VIDIOC_QUERYBUF, index)
            offset = plane.m.mem_offset if self._planar else plane.m.offset
            self._maps.append(mmap.mmap(self._fd, plane.length, offset=offset))
            self._call(v4l2.VIDIOC_QBUF, buffer)
        self._call(v4l2.VIDIOC_STREAMON, v4l2.v4l2_control(id=self._type))  # it reads only the first word

    def take(self, timeout_s: float) -> Buffer:
        if not select.select([self._fd], [], [], timeout_s)[0]:
            raise TimeoutError(errno.ETIMEDOUT, "no frame came")
        buffer, plane = self._buffer(v4l2.VIDIOC_DQBUF)
        stamp_s = buffer.timestamp.tv_sec + buffer.timestamp.tv_usec / 1e6
        flagged = bool(buffer.flags & v4l2.V4L2_BUF_FLAG_ERROR)
        taken = Buffer(self._maps[buffer.index][: plane.bytesused], stamp_s, buffer.sequence, flagged)
        self._call(v4l2.VIDIOC_QBUF, buffer)
        return taken

    def close(self) -> None:
        for each in self._maps:
            each.close()
        os.close(self._fd)

    def _periods(self, picture: Any) -> list[tuple[int, int]]:
        """Return the seconds a frame that it offers, as fractions. A driver with a range lists none."""
        found: list[tuple[int, int]] = []
        asked = Interval(0, picture.pixelformat, picture.width, picture.height)
        with contextlib.suppress(OSError):
            while self._call(ENUM_FRAMEINTERVALS, asked).type == v4l2.V4L2_FRMIVAL_TYPE_DISCRETE:
                found.append((asked.numerator, asked.denominator))
                asked.index += 1
        return [each for each in found if all(each)]

    def _buffer(self, request: int, index: int = 0) -> tuple[Any, Any]:
        """Return a buffer, and whatever has its length: it, or its first plane."""
        buffer = v4l2.v4l2_buffer(index=index, type=self._type, memory=v4l2.V4L2_MEMORY_MMAP)
        if not self._planar:
            return self._call(request, buffer), buffer
        planes = (v4l2.v4l2_plane * 2)()  # videodev2 makes one four bytes too short on 64-bit systems
        buffer.m.planes, buffer.length = planes, 1
        return self._call(request, buffer), planes[0]

    def _call(self, request: int, argument: Any) -> Any:
        fcntl.ioctl(self._fd, request, argument)
        return argument


def _text(field: Any) -> str:
    return bytes(field).partition(b"\0")[0].decode(errors="replace")


def _fourcc(code: int) -> str:
    return code.to_bytes(4, "little").decode("latin-1").rstrip()

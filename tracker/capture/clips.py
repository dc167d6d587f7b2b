"""One camera's recorded frames: a video file, or a folder of images."""

import itertools
import logging
import math
import os
import re
import statistics
from collections.abc import Generator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, Protocol

import cv2

from tracker.capture.images import SUFFIXES, check_if_picture, is_folder, read_image
from tracker.capture.jpeg import picture_of
from tracker.config import Camera
from tracker.errors import InputError
from tracker.support.frames import check_size, grey
from tracker.types import Frame

log = logging.getLogger(__name__)

VIDEO_SUFFIXES = (".avi", ".mp4", ".m4v", ".mkv", ".mov", ".h264", ".h265", ".mjpeg", ".mjpg")

TICK_S = 0.0011  # Matroska rounds its times to milliseconds
TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}
RELEASE = tuple(map(int, cv2.__version__.split(".")[:2]))
CLOCKWISE = -1 if RELEASE == (4, 6) else 1  # that release counts a file's turn backwards
MADE_UP_FPS = 25  # FFmpeg's rate for a stream with no container, whatever the stream itself says
CONTAINERS = (b"\x1aE\xdf\xa3", b"RIFF")  # Matroska and AVI that were cut off have times, and no length
PROBED_FRAMES = 60  # whose timestamps give the rate: a second or two
MOST_FPS = 1000  # a higher claim is a container's clock
GREY_16 = int.from_bytes(b"Y1\0\x10", "little")

Frames = Generator[tuple[float, Frame | None], None, None]  # with times from 0; None stands for a damaged one


class Clip(Protocol):
    """One camera's recorded frames."""

    path: Path
    fps: float  # its usual rate
    length: int  # as the file claims: it can be wrong

    def frames(self) -> Frames: ...


def open_clip(path: Path, camera: Camera, fps: float | None = None) -> Clip:
    if not os.access(path, os.F_OK):
        raise InputError(f"There is no recording {path}. Check the path.")
    if is_folder(path):
        return Folder(path, fps or camera.fps)
    return Video(path, fps, camera.fps if "fps" in camera.model_fields_set else None)


def fourcc_of(capture: Any) -> str:
    return (int(capture.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF).to_bytes(4, "little").decode("latin-1")


def _stamp_s(capture: Any) -> float:
    return float(capture.get(cv2.CAP_PROP_POS_MSEC)) / 1000


class VideoReader:
    """The frames of a file or a stream, turned as it says. JPEGs are left as they are."""

    def __init__(self, source: str, options: Sequence[int] = ()) -> None:
        self.capture: Any = cv2.VideoCapture(source, cv2.CAP_FFMPEG, options)
        # Releases of OpenCV differ in whether they turn a video by themselves.
        self.capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 0)
        self._turn = TURNS.get(CLOCKWISE * round(self.capture.get(cv2.CAP_PROP_ORIENTATION_META)) % 360)
        # Older ones give undecoded frames no times, which only an AVI and a stream can do without.
        timed = RELEASE >= (4, 11) or "://" in source or source.lower().endswith(".avi")
        self._jpeg = fourcc_of(self.capture) == "MJPG" and self._turn is None and timed
        if self._jpeg:
            self.capture.set(cv2.CAP_PROP_FORMAT, -1)  # the undecoded bytes
        elif self.capture.get(cv2.CAP_PROP_CODEC_PIXEL_FORMAT) == GREY_16:
            self.capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)

    def read(self) -> Frame | None:
        """Return None at the end."""
        if (data := self.capture.read()[1]) is None:
            return None
        if self._jpeg:
            return bytes(data.tobytes())
        return grey(data if self._turn is None else cv2.rotate(data, self._turn))


class Video:
    """A clip in a video file. It keeps its own times, unless it is given a rate."""

    def __init__(self, path: Path, fps: float | None, camera_fps: float | None = None) -> None:
        """`camera_fps` serves a file that has no times."""
        self.path = path
        if not path.stat().st_size:
            raise InputError(f"The recording {path} is empty. Record it again.")
        check_if_picture(path)
        capture = self._open().capture
        size = int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
        if not capture.isOpened() or not min(size) or fourcc_of(capture) == "ansi":  # FFmpeg plays text files
            raise InputError(f"{path} is not a video that can be read. Give a video, or a folder of images.")
        check_size(size, str(path))
        self.length = max(int(capture.get(cv2.CAP_PROP_FRAME_COUNT)), 0)
        if not capture.grab():
            raise InputError(f"The video {path} has no frames. Record it again.")
        own_fps = self._own_fps(capture)
        if not (rate := fps or own_fps or camera_fps):
            raise InputError(
                f"The video {path} does not say its frame rate. Give it with --fps, or as its camera's fps."
            )
        self.fps: float = rate
        self._steady = bool(fps) or not own_fps

    def frames(self) -> Frames:
        reader, count, start_s, stamp_s, t = self._open(), 0, 0.0, math.inf, -1 / self.fps
        while (frame := reader.read()) is not None:
            before_s, stamp_s, count = stamp_s, _stamp_s(reader.capture), count + 1
            if self._steady or stamp_s <= before_s:  # some files have no times, or start again
                start_s = stamp_s - (t + 1 / self.fps)
            t, on_beat = stamp_s - start_s, round((stamp_s - start_s) * self.fps) / self.fps
            yield (t := on_beat if abs(t - on_beat) < min(TICK_S, 0.2 / self.fps) else t), frame
        if max(count, (t + 1 / self.fps) * self.fps) < self.length - 1.5:
            log.warning("%s is cut short: it ends after %d of %d frames.", self.path, count, self.length)

    def _own_fps(self, capture: Any) -> float | None:
        """Return the rate of a video whose first frame was just grabbed, if it has one."""
        claimed, stamps_s = float(capture.get(cv2.CAP_PROP_FPS)), [_stamp_s(capture)]
        if not capture.grab():  # a still, for which any rate is right
            return MADE_UP_FPS if not 0 < claimed <= MOST_FPS else claimed
        with self.path.open("rb") as file:
            bare = not self.length and file.read(4) not in CONTAINERS
        if claimed <= 0 or (bare and (claimed == MADE_UP_FPS or claimed > MOST_FPS)):
            return None
        # An AVI claims the rate of its clock, which may tick many times for each frame.
        while (stamp_s := _stamp_s(capture)) - stamps_s[-1] > 1.5 / claimed:
            stamps_s.append(stamp_s)
            if len(stamps_s) == PROBED_FRAMES or not capture.grab():
                gaps_s = [later - earlier for earlier, later in itertools.pairwise(stamps_s)]
                longest_s = 1.6 * statistics.median_low(gaps_s)  # more stands for a lost frame
                fps = round(1 / statistics.fmean(gap_s for gap_s in gaps_s if gap_s < longest_s), 3)
                self.length = round(self.length * fps / claimed)
                return fps if 0 < fps <= MOST_FPS else None
        return claimed if claimed <= MOST_FPS else None

    def _open(self) -> VideoReader:
        return VideoReader(str(self.path.absolute()))


class Folder:
    """A clip as numbered images."""

    def __init__(self, path: Path, fps: float) -> None:
        self.path, self.fps = path, fps
        self._files = images_in(path)
        self.length = len(self._files)
        if not any(picture_of(read_image(file)) is not None for file in self._files):
            raise InputError(
                f"The folder {path} has no PGM, PNG or JPEG images, nor BMP or TIFF. Check the path."
            )
        if videos := sorted(file.name for file in path.iterdir() if file.suffix.lower() in VIDEO_SUFFIXES):
            log.warning("Only the images in %s are played. To play %s, name it.", path, videos[0])

    def frames(self) -> Frames:
        yield from ((number / self.fps, read_image(file)) for number, file in enumerate(self._files))


def images_in(folder: Path) -> list[Path]:
    """Put 2.png before 10.png, and 0.033.png before 0.1.png."""
    files = [file for file in folder.glob("[!.]*") if file.suffix.lower() in SUFFIXES]
    keys = {file: _numbered(file.name, r"(\d+(?:\.\d+)?)") for file in files}
    if len(set(keys.values())) < len(files):  # cam1.1 and cam1.10 are counted, and no decimals
        keys = {file: _numbered(file.name, r"(\d+)") for file in files}
    return sorted(sorted(files), key=keys.__getitem__)


def _numbered(name: str, number: str) -> tuple[str | Decimal, ...]:
    return tuple(Decimal(part) if n % 2 else part for n, part in enumerate(re.split(number, name)))

"""One camera's recorded frames: a video file, or a folder of images."""

import logging
import re
from collections.abc import Generator
from pathlib import Path
from typing import Any, Protocol

import cv2

from tracker.capture.images import SUFFIXES, read_image
from tracker.capture.jpeg import picture_of
from tracker.config import Camera
from tracker.errors import InputError
from tracker.support.frames import check_size, grey
from tracker.types import Frame

log = logging.getLogger(__name__)

VIDEO_SUFFIXES = (".avi", ".mp4", ".m4v", ".mkv", ".mov")

Frames = Generator[Frame | None, None, None]  # None stands for a damaged frame


class Clip(Protocol):
    """One camera's recorded frames, at a steady rate."""

    path: Path
    fps: float
    length: int  # as the file claims: it can be wrong

    def frames(self) -> Frames: ...


def open_clip(path: Path, camera: Camera, fps: float | None = None) -> Clip:
    if not path.exists():
        raise InputError(f"There is no recording {path}. Check the path.")
    return Folder(path, fps or camera.fps) if path.is_dir() else Video(path, fps)


def fourcc_of(capture: Any) -> str:
    return (int(capture.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF).to_bytes(4, "little").decode("latin-1")


class Video:
    """A clip in a video file."""

    def __init__(self, path: Path, fps: float | None) -> None:
        self.path = path
        if not path.stat().st_size:
            raise InputError(f"The recording {path} is empty. Record it again.")
        capture = self._open()
        size = int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
        if not capture.isOpened() or not min(size) or fourcc_of(capture) == "ansi":  # FFmpeg plays text files
            raise InputError(f"{path} is not a video that can be read. Give a video, or a folder of images.")
        check_size(size, str(path))
        self.fps: float = fps or capture.get(cv2.CAP_PROP_FPS)
        if not 0 < self.fps <= 1000:
            raise InputError(f"The video {path} does not say its frame rate. Give it with --fps.")
        self.length = max(int(capture.get(cv2.CAP_PROP_FRAME_COUNT)), 0)
        self._jpeg = fourcc_of(capture) == "MJPG"
        if not capture.grab():
            raise InputError(f"The video {path} has no frames. Record it again.")

    def frames(self) -> Frames:
        capture, count = self._open(), 0
        if self._jpeg:
            capture.set(cv2.CAP_PROP_FORMAT, -1)  # the undecoded bytes
        while (data := capture.read()[1]) is not None:
            count += 1
            yield data.tobytes() if self._jpeg else grey(data)
        if count < self.length - 1:
            log.warning("%s is cut short: it ends after %d of %d frames.", self.path, count, self.length)

    def _open(self) -> Any:
        return cv2.VideoCapture(str(self.path.absolute()), cv2.CAP_FFMPEG)


class Folder:
    """A clip as numbered images."""

    def __init__(self, path: Path, fps: float) -> None:
        self.path, self.fps = path, fps
        self._files = images_in(path)
        self.length = len(self._files)
        if not any(picture_of(read_image(file)) is not None for file in self._files):
            raise InputError(f"The folder {path} has no PGM, PNG or JPEG images. Check the path.")
        if videos := sorted(file.name for file in path.iterdir() if file.suffix.lower() in VIDEO_SUFFIXES):
            log.warning("Only the images in %s are played. To play %s, name it.", path, videos[0])

    def frames(self) -> Frames:
        yield from map(read_image, self._files)


def images_in(folder: Path) -> list[Path]:
    return sorted((file for file in folder.glob("[!.]*") if file.suffix.lower() in SUFFIXES), key=_natural)


def _natural(path: Path) -> list[str]:
    """Put 2.png before 10.png."""
    return [part.zfill(20) for part in re.split(r"(\d+)", path.name)]

"""Writing a video, and knowing that it is whole. OpenCV does not tell of a full disk."""

from pathlib import Path

import cv2

from tracker.errors import InputError, RunError
from tracker.support.saving import make_way
from tracker.types import Array

CODECS = {".mp4": "mp4v", ".avi": "MJPG"}
UNDECODED = [cv2.CAP_PROP_FORMAT, -1]


class VideoFile:
    """It takes its size from its first picture."""

    def __init__(self, path: Path, fps: float) -> None:
        if path.suffix.lower() not in CODECS:
            raise InputError(f"Cannot write the video {path}. End its name in {' or '.join(CODECS)}.")
        self._path, self._writer, self._frames = path, cv2.VideoWriter(), 0
        self._fps = float(f"{fps:.4g}")  # MPEG-4 refuses a rate whose fraction needs more than 16 bits

    def write(self, picture: Array) -> None:
        if not self._frames:
            make_way(self._path)
            codec = cv2.VideoWriter.fourcc(*CODECS[self._path.suffix.lower()])
            form = codec, self._fps, picture.shape[1::-1], picture.ndim == 3
            if not self._writer.open(str(self._path.absolute()), cv2.CAP_FFMPEG, *form):
                raise InputError(
                    f"Cannot write the video {self._path}. Try another folder, .avi, or a smaller size."
                )
        self._writer.write(picture)
        self._frames += 1

    def close(self) -> None:
        self._writer.release()
        if self._frames and (kept := self._count()) < self._frames:
            raise RunError(
                f"{self._path} is broken: only {kept} of its {self._frames} frames play. Is the disk full?"
            )

    def _count(self) -> int:
        video = cv2.VideoCapture(str(self._path.absolute()), cv2.CAP_FFMPEG, UNDECODED)
        return sum(iter(video.grab, False))

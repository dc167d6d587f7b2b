"""Network cameras and recordings come through a video codec, whose errors linger beside every bright edge."""

import tempfile
from collections.abc import Sequence

import cv2

from tracker.types import Array


def through_mpeg4(frames: Sequence[Array]) -> list[Array]:
    with tempfile.NamedTemporaryFile(suffix=".avi") as file:
        writer = cv2.VideoWriter(file.name, cv2.VideoWriter.fourcc(*"FMP4"), 30, frames[0].shape[::-1], False)
        for frame in frames:
            writer.write(frame)
        writer.release()
        reader = cv2.VideoCapture(file.name)
        return [cv2.cvtColor(reader.read()[1], cv2.COLOR_BGR2GRAY) for _ in frames]

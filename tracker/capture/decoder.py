"""The pipeline's first step: whatever the cameras sent, as grey arrays of the size that tracking needs."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np

from tracker.capture.jpeg import decode_into, jpeg_size, picture_of
from tracker.geometry.rig import Rig
from tracker.support.frames import grey, size_of
from tracker.types import MAX_CAMERAS, Array, Frame

SMALLEST = 8  # shrinking


class Decoder:
    """Decodes JPEGs side by side, each into its camera's one buffer."""

    def __init__(self, rig: Rig) -> None:
        self._rig, self._threads = rig, ThreadPoolExecutor(MAX_CAMERAS - 1, "decode")
        self._buffers: dict[int, Array] = {}

    def decode(self, frames: Sequence[Frame | None]) -> tuple[list[Array | None], list[int]]:
        """Return pictures that are good until the next call, and the cameras whose JPEG was damaged."""
        self._rig.expect(len(frames))
        pictures: list[Array | None] = [None] * len(frames)
        jobs = []
        for camera, frame in enumerate(frames):
            if not isinstance(frame, bytes):
                pictures[camera] = None if frame is None else self._fitted(camera, grey(frame))
            elif self._admit(camera, frame):
                jobs.append((camera, frame))
        others = [self._threads.submit(self._decode, *job, pictures) for job in jobs[1:]]
        for job in jobs[:1]:
            self._decode(*job, pictures)
        for other in others:
            other.result()
        return pictures, [n for n, frame in enumerate(frames) if frame is not None and pictures[n] is None]

    def _decode(self, camera: int, data: bytes, pictures: list[Array | None]) -> None:
        if decode_into(data, self._buffers[camera]):
            pictures[camera] = self._buffers[camera]

    def _admit(self, camera: int, data: bytes) -> bool:
        size = jpeg_size(data)
        if camera in self._buffers and size == self._rig.sizes[camera]:
            return True
        if (
            not size or picture_of(data, SMALLEST) is None
        ):  # only a whole frame may say what size a camera has
            return False
        view = self._rig.admit(camera, size, reducible=True)
        self._buffers[camera] = np.empty(view.frame_size[::-1], np.uint8)
        return True

    def _fitted(self, camera: int, frame: Array) -> Array:
        wanted = self._rig.admit(camera, size_of(frame)).frame_size
        return (
            frame
            if wanted == size_of(frame)
            else np.asarray(cv2.resize(frame, wanted, interpolation=cv2.INTER_AREA))
        )

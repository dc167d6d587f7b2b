"""The first stage: whatever the cameras sent, as grey arrays of the size that tracking needs."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from tracker.capture.jpeg import decode_into, headers_of, jpeg_size, picture_of
from tracker.capture.parts import box_of, check_depth, part_of
from tracker.capture.views import Views
from tracker.data.pictures import Decoded, Picture
from tracker.geometry.rig import Rig
from tracker.light.strobe import Strobe
from tracker.support.clock import SteadyClock
from tracker.support.crew import Crew
from tracker.support.frames import grey, reduced_size, size_of
from tracker.types import Array, Frame, FrameSet, Size

SMALLEST = 8  # shrinking


class Plan(NamedTuple):
    """How one camera's JPEGs are decoded."""

    size: Size  # of the whole JPEG
    headers: bytes  # most cameras send the same with each frame
    buffer: Array
    part: tuple[slice, slice]
    picture: Array  # that part of the buffer


class Decoder:
    """Decodes JPEGs side by side, into buffers made once. One that cameras share is decoded once."""

    def __init__(self, rig: Rig) -> None:
        self.views, self._clock = Views(rig), SteadyClock()
        self._crew, self._plans = Crew("decode"), dict[int, Plan]()
        self._strobes: dict[int, Strobe] = defaultdict(Strobe)
        self._ready: dict[int, object] = {}  # by camera, the shape and type of arrays that need no work

    def decode(self, frame_set: FrameSet, rig: Rig) -> Decoded:
        frames = frame_set.frames
        self.views.use(rig, len(frames))
        greys = self._greys(frames)
        times, pictures, damaged = self._clock.steady(frame_set.times, greys), {}, []
        for camera, each in enumerate(greys):
            if each is None:
                damaged += [camera] * (frames[camera] is not None)
            elif not self._strobes[camera].is_unlit(each):
                pictures[camera] = Picture(times[camera], each, self.views.known[camera])
        return Decoded(self._clock.now, len(frames), pictures, damaged, frame_set.faults)

    def _greys(self, frames: Sequence[Frame | None]) -> list[Array | None]:
        pictures: list[Array | None] = [None] * len(frames)
        jobs: dict[object, tuple[bytes, list[int]]] = {}
        for camera, frame in enumerate(frames):
            if not isinstance(frame, bytes):
                pictures[camera] = None if frame is None else self._fitted(camera, frame)
            elif self._admit(camera, frame):
                jobs.setdefault((id(frame), self._plans[camera].buffer.shape), (frame, []))[1].append(camera)
        for job in jobs.values():
            self._crew.add(partial(self._decode, *job, pictures))
        self._crew.finish()
        return pictures

    def _decode(self, data: bytes, cameras: list[int], pictures: list[Array | None]) -> None:
        if decode_into(data, buffer := self._plans[cameras[0]].buffer):
            for camera in cameras:
                own = self._plans[camera]
                pictures[camera] = own.picture if own.buffer is buffer else buffer[own.part]

    def _admit(self, camera: int, data: bytes) -> bool:
        plan = self._plans.get(camera) if camera in self.views.known else None
        if plan and (data.startswith(plan.headers) or jpeg_size(data) == plan.size):
            return True
        # Only a whole frame may say what size a camera has.
        if not (size := jpeg_size(data)) or picture_of(data, SMALLEST) is None:
            return False
        self._ready.pop(camera, None)
        left, top, width, height = box_of(self.views.rig.config.camera_at(camera), size)
        view = self.views.admit(camera, (width, height), reducible=not (left % SMALLEST or top % SMALLEST))
        shrink = next(each for each in (1, 2, 4, 8) if reduced_size((width, height), each) == view.frame_size)
        rows, columns = (
            slice(start // shrink, start // shrink + length)
            for start, length in zip((top, left), view.frame_size[::-1], strict=True)
        )
        buffer = np.empty(reduced_size(size, shrink)[::-1], np.uint8)
        self._plans[camera] = Plan(size, headers_of(data), buffer, (rows, columns), buffer[rows, columns])
        return True

    def _fitted(self, camera: int, given: Array) -> Array:
        form = (given.shape, given.dtype) if isinstance(given, np.ndarray) else None
        if camera in self.views.known and form and form == self._ready.get(camera):
            return given
        settings, frame = self.views.rig.config.camera_at(camera), grey(given)
        if camera not in self.views.known:
            check_depth(frame, settings, self.views.rig.config.camera_name(camera))
        frame = part_of(frame, settings)
        if (wanted := self.views.admit(camera, size_of(frame)).frame_size) != size_of(frame):
            frame = np.asarray(cv2.resize(frame, wanted, interpolation=cv2.INTER_AREA))
        self._ready[camera] = form if frame is given else None
        return frame

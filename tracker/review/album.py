"""Each frame of a recording with its outlines, on the disk, so that a page can seek."""

import json
import tempfile
import zlib
from typing import Any

from tracker.pipeline import Pipeline, Trace
from tracker.preview.for_pages import LONGEST_PX, shown
from tracker.preview.outlines import outlines_of
from tracker.preview.upright import Upright
from tracker.types import FrameSet


class Album:
    """`add` is an onlooker of `history_of`. Its file has no name, so nothing of it stays behind."""

    def __init__(self) -> None:
        self._file, self.times = tempfile.TemporaryFile(), list[float]()  # noqa: SIM115
        self._pages: list[
            dict[int, tuple[int, int]]
        ] = []  # by camera: where its latest picture is, and how long

    def add(self, pipeline: Pipeline, frame_set: FrameSet, trace: Trace) -> None:
        page, config = dict(self._pages[-1] if self._pages else {}), pipeline.rig.config
        for camera, (_, grey, view) in trace.decoded.pictures.items():
            upright, outlines = (
                Upright(config.camera_at(camera), view),
                outlines_of(trace.verdicts.get(camera, []), view),
            )
            picture = shown(upright.picture(grey, LONGEST_PX, grey.shape), outlines, upright)
            data = zlib.compress(json.dumps(picture | {"name": config.camera_name(camera)}).encode(), 1)
            page[camera] = self._file.tell(), self._file.write(data)
        if trace.decoded.pictures:
            self._pages.append(page)
            self.times.append(max(frame_set.times))

    def at(self, number: int) -> list[dict[str, Any]]:
        cameras = []
        for _, (start, length) in sorted(self._pages[number].items()):
            self._file.seek(start)
            cameras.append(json.loads(zlib.decompress(self._file.read(length))))
        return cameras

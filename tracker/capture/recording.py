"""A recording folder: every frame that the tracker was given, with its settings. See `docs/formats.md`."""

import codecs
import logging
import os
import queue
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from io import FileIO
from pathlib import Path
from typing import Literal

import cv2
from pydantic import Field, ValidationError

from tracker.capture.checkpoint import load_checkpoint
from tracker.capture.images import read_image
from tracker.errors import InputError, RunError
from tracker.support.files import Record, read_versioned
from tracker.support.lines import append_lines
from tracker.support.writing import Files, fill_folder, make_empty_folder, write_atomically
from tracker.types import MAX_CAMERAS, Frame, FrameSet
from tracker.version import version

log = logging.getLogger(__name__)

HEADER, INDEX, TOUCHES = "recording.json", "shots.jsonl", "touches.jsonl"
VERSION = "version.txt"  # of the twintouch that made it
LONGEST_LINE = 1000  # bytes. Seven cameras take 250
MOST_WAITING = 16  # frame sets


class Header(Record):
    """What marks a folder as a recording."""

    version: Literal[1, 2] = 2  # 2 may hold JPEGs
    cameras: int = Field(ge=1, le=MAX_CAMERAS)


class Line(Record):
    """One frame set in a recording's index."""

    times: list[float]
    new: list[bool]
    dropped: list[int] = Field(default_factory=list)


def _frame_name(camera: int, number: int, suffix: str = ".png") -> str:
    return f"camera-{camera + 1}/{number:08}{suffix}"


def recording_files(frame_sets: Sequence[FrameSet]) -> Files:
    """Yield a recording of these, file by file."""
    yield from _opening_files(len(frame_sets[0].frames))
    with ThreadPoolExecutor() as pool:
        for number, frame_set in enumerate(frame_sets):
            yield from _frame_files(number, frame_set, pool)
    yield INDEX, "".join(map(_index_line, frame_sets)).encode()


def _opening_files(cameras: int) -> Files:
    yield HEADER, Header(cameras=cameras).model_dump_json().encode()
    yield VERSION, f"{version()}\n".encode()


def _frame_files(number: int, frame_set: FrameSet, pool: ThreadPoolExecutor) -> Files:
    def file(camera: int, frame: Frame) -> tuple[str, bytes]:
        if isinstance(frame, bytes):
            return _frame_name(camera, number, ".jpg"), frame
        return _frame_name(camera, number), bytes(cv2.imencode(".png", frame)[1])

    new = {camera: frame for camera, frame in enumerate(frame_set.frames) if frame is not None}
    return pool.map(file, new, new.values())


def _index_line(frame_set: FrameSet) -> str:
    line = Line(
        times=list(frame_set.times),
        new=[frame is not None for frame in frame_set.frames],
        dropped=list(frame_set.dropped) if any(frame_set.dropped) else [],
    )
    return line.model_dump_json(exclude_defaults=True) + "\n"


def is_recording(path: Path) -> bool:
    return os.access(path / HEADER, os.F_OK) and (path / HEADER).is_file()


class Recorder:
    """Writes on its own thread. If that falls behind, `add` waits: the cameras drop frames, not the file."""

    def __init__(self, folder: Path, cameras: int) -> None:
        self._folder, self.count = folder, 0
        self._error: OSError | None = None
        make_empty_folder(folder)
        for name, data in _opening_files(cameras):
            write_atomically(folder / name, data)
        self._frame_sets: queue.Queue[FrameSet | None] = queue.Queue(MOST_WAITING)
        self._thread = threading.Thread(target=self._serve, name="recorder", daemon=True)
        self._thread.start()

    def add(self, frame_set: FrameSet) -> None:
        self._raise_error()
        self._frame_sets.put(frame_set)

    def close(self) -> None:
        self._frame_sets.put(None)
        self._thread.join()
        self._raise_error()

    def _raise_error(self) -> None:
        if self._error:
            raise RunError(
                f"Cannot write to {self._folder}: {self._error.strerror}. What was written still plays."
            )

    def _serve(self) -> None:
        frame_sets = iter(self._frame_sets.get, None)
        try:
            with (
                FileIO(self._folder / INDEX, "w") as index,
                ThreadPoolExecutor() as pool,
            ):
                for frame_set in frame_sets:
                    fill_folder(self._folder, _frame_files(self.count, frame_set, pool))
                    append_lines(index, _index_line(frame_set))  # last, so each that is listed is whole
                    self.count += 1
        except OSError as error:
            self._error = error
            for _ in frame_sets:
                pass


class Recording:
    """A recording folder, as a source of frame sets."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.cameras = read_versioned(folder / HEADER, Header, "recording", "Record it again.").cameras
        self._lines = list(self._read_lines())
        if not self._lines:
            raise InputError(f"The recording {folder} has no frames. Record it again.")
        self.length, self.checkpoint = len(self._lines), load_checkpoint(folder)
        seconds = max(self._lines[-1].times) - max(self._lines[0].times)
        self.fps = min(max((self.length - 1) / seconds, 1), 240) if seconds > 0 else 60.0
        if dropped := sum(sum(line.dropped) for line in self._lines):
            log.warning("%d frames were dropped while %s was recorded.", dropped, folder)

    def __iter__(self) -> Iterator[FrameSet]:
        start = max(self._lines[0].times)
        for number, line in enumerate(self._lines):
            frames = [self._frame(camera, number) if new else None for camera, new in enumerate(line.new)]
            yield FrameSet(frames, [t - start for t in line.times])

    def _frame(self, camera: int, number: int) -> Frame | None:
        path = self._folder / _frame_name(camera, number)
        path = path if path.is_file() or not (jpeg := path.with_suffix(".jpg")).is_file() else jpeg
        frame = read_image(path) if path.is_file() else None
        if frame is None:
            log.warning("%s is missing or damaged, and is left out.", path)
        return frame

    def _read_lines(self) -> Iterator[Line]:
        """Line by line, since an index may be hours long."""
        try:
            with (self._folder / INDEX).open("rb") as index:
                for number, text in enumerate(iter(lambda: index.readline(LONGEST_LINE), b"")):
                    if not (line := self._parsed(text.removeprefix(codecs.BOM_UTF8))):
                        log.warning("%s is cut short at line %d. It plays that far.", self._folder, number)
                        return
                    yield line
        except OSError as error:
            raise InputError(f"Cannot read {self._folder / INDEX}: {error.strerror}.") from error

    def _parsed(self, text: bytes) -> Line | None:
        try:
            line = Line.model_validate_json(text)
        except ValidationError:
            return None
        return line if len(line.times) == len(line.new) == self.cameras else None

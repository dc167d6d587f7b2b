"""JSON Lines: one line for each frame."""

import contextlib
import errno
import itertools
import json
import logging
import os
import queue
import threading
import time
from collections.abc import Sequence
from datetime import datetime
from io import FileIO
from pathlib import Path
from typing import Literal, TypeVar

from tracker.errors import InputError
from tracker.output.contract import Output, Update
from tracker.support.claims import is_claimed
from tracker.support.lines import append_lines
from tracker.support.saving import check_replaceable, make_way, refuse_other_contents
from tracker.support.system import disk, faults
from tracker.support.writing import file_behind, is_device
from tracker.types import Blob, TaggedObject, Touch

log = logging.getLogger(__name__)

MOST_WAITING = 4096  # lines. Beyond this, those with only moves are dropped
MOST_KEPT = 100_000  # and beyond this, about 100 MB, the reader is given up

T = TypeVar("T", Touch, TaggedObject, Blob)
Earlier = Literal["keep", "continue", "date"]  # what becomes of the lines that the file already has


def json_record(update: Update, **more: object) -> str:
    record = {"frame": update.frame, "t": round(update.t, 4), "touches": list(map(_fields, update.touches))}
    if (objects := update.things.objects) is not None:
        record["objects"] = list(map(_object_fields, objects))
    if (blobs := update.things.blobs) is not None:
        record["blobs"] = list(map(_fields, blobs))
    return json.dumps(record | more)


def _object_fields(one: TaggedObject) -> dict[str, object]:
    fields = one._asdict() | {"x": round(one.x, 5), "y": round(one.y, 5), "angle": round(one.angle, 1) % 360}
    if not one.cancelled:
        del fields["cancelled"]
    return fields


def _fields(touch: Touch | Blob) -> dict[str, object]:
    fields = touch._asdict() | {
        "x": round(touch.x, 5),
        "y": round(touch.y, 5),
        "major_mm": round(touch.major_mm, 1),
        "minor_mm": round(touch.minor_mm, 1),
        "angle": round(touch.angle) % 180,
    }
    if not touch.cancelled:
        del fields["cancelled"]
    return fields


def _has_news(update: Update) -> bool:
    return any(each.state != "move" for some in (update.touches, update.things.all) for each in some)


def _ended(some: Sequence[T]) -> list[T]:
    known = (each for each in some if each.state != "down")
    return [each if each.state == "up" else each._replace(state="up", cancelled=True) for each in known]


def _check(path: Path, earlier: Earlier) -> None:
    refuse_other_contents(file_behind(path))
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(
            f"Cannot write {path}: it is read-only, or its folder is missing. Choose another place."
        )
    if earlier == "keep":
        if is_claimed(path):
            raise InputError(f"A twintouch daemon is writing {path}. Name another file.")
        if path.exists() and path.stat().st_size:
            check_replaceable(path)


def _set_aside(path: Path) -> None:
    """Name it by the time of its last line, so that each file is one run. Failing that, it is added to."""
    with contextlib.suppress(OSError):
        file, before, mode = path.resolve(), path.stat(), disk.mode_of(path)
        if file.is_file() and before.st_size:
            stem = f"{file.stem}-{datetime.fromtimestamp(before.st_mtime):%Y%m%d-%H%M%S}"
            names = (file.with_stem(f"{stem}-{n}" if n else stem) for n in itertools.count())
            file.rename(next(each for each in names if not each.exists()))
            disk.write_new(file, b"", mode)


class JsonLines(Output):
    """Writes the lines on a thread of its own."""

    def __init__(self, name: str, path: Path | None, lossless: bool, earlier: Earlier) -> None:
        """A lossless output waits for its reader. Any other drops moves when the reader is far behind."""
        self.name, self._path, self._lossless, self._earlier = name, path, lossless, earlier
        self._stopped = False
        if path and not is_device(path):
            _check(path, earlier)
        self._updates: queue.SimpleQueue[Update | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._serve, name=self.name, daemon=True)
        self._thread.start()

    @property
    def behind(self) -> bool:
        return (self._stopped or self._updates.qsize() >= MOST_WAITING) and self._thread.is_alive()

    def send(self, update: Update) -> None:
        if self.error:
            return
        if self._lossless or not self.behind:
            self._updates.put(update)
        elif self._updates.qsize() >= MOST_KEPT:
            self._give_up(update)
        else:
            if _has_news(update):
                self._updates.put(update)
            if not self.problem:
                self.problem = f"{self.name} is not read fast enough, so moves are dropped."
                log.warning("%s", self.problem)

    def stop(self) -> None:
        self._stopped = True
        self._updates.put(None)

    def close(self, deadline: float) -> None:
        self._thread.join(deadline - time.monotonic())

    def _give_up(self, update: Update) -> None:
        """If it ever reads on, it finds every touch ended, and then the end of the file."""
        self._updates.put(
            update._replace(touches=_ended(update.touches), things=update.things.changed(_ended))
        )
        self.stop()
        self.problem, self.error = f"Nothing reads {self.name}, so it is closed.", OSError(errno.ENOBUFS)

    def _serve(self) -> None:
        update = self._updates.get()  # so a run that fails before its first frame harms no file
        try:
            if update:
                if self._path and self._earlier != "continue" and not is_device(self._path):
                    (make_way if self._earlier == "keep" else _set_aside)(self._path)
                with FileIO(self._path, "a") if self._path else FileIO(1, "w", closefd=False) as file:
                    while update:
                        if self._lossless or not (self._stopped and self.problem) or _has_news(update):
                            append_lines(file, json_record(update) + "\n")
                        if self._updates.empty():
                            self.problem = self.problem if self.error else None
                        update = self._updates.get()
        except OSError as error:
            self.problem, self.error = f"Cannot write {self.name}: {error.strerror}.", faults.of_pipe(error)
        except InputError as error:
            self.problem, self.error = str(error), OSError(errno.EACCES)

"""The daemon's last seconds, kept in bounded memory, to catch the ghost that just happened.

Frames alone would replay to other touches, since a tracker that starts on them has yet to learn the empty
surface. So they are kept in stretches, each of which begins with a checkpoint.
"""

import shutil
import time
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

from tracker.capture.checkpoint import checkpoint_files
from tracker.capture.recording import TOUCHES, recording_files
from tracker.data.feedback import Checkpoint
from tracker.errors import RunError
from tracker.output.contract import Update
from tracker.output.jsonl import json_record
from tracker.output.region import Cropper
from tracker.runtime.loop import Loop
from tracker.settings import Settings
from tracker.support.writing import Files, fill_folder, make_empty_folder
from tracker.types import Frame, FrameSet

MOMENT_S = 2  # enough to show the light and the noise
STRETCHES = 10  # so all but a tenth of what may be kept is there


@dataclass
class Stretch:
    """Its checkpoint was taken just after its first frame set."""

    checkpoint: Checkpoint
    settings: Settings
    updates: list[tuple[FrameSet, Update]] = field(default_factory=list)
    size: int = 0  # in bytes

    @property
    def start(self) -> float:
        return self.updates[0][1].t


class LastSeconds:
    """Follows a loop, within the time and the size that its config allows."""

    def __init__(self, loop: Loop) -> None:
        self._loop, self._starts = loop, loop.snapshot.starts
        self._stretches: deque[Stretch] = deque()
        self._extra_s = 0.0
        loop.subscribe(self._add)

    def some_files(self) -> Files:
        """If none are kept, wait for a few. A tracker that is stuck or calibrating gives no recording."""
        try:
            if not self._loop.snapshot.config.daemon.keep_last_s:
                self._extra_s = 2 * MOMENT_S
                time.sleep(MOMENT_S)
            stretches = list(self._stretches.copy())
            return _files(stretches) if stretches else self._loop.snapshot.settings.files()
        finally:
            self._extra_s = 0

    def save(self, folder: Path) -> None:
        """Any thread may call this."""
        if not (stretches := list(self._stretches.copy())):
            raise RunError("The daemon keeps no frames. Set daemon.keep_last_s in its config, and reload it.")
        make_empty_folder(folder)
        try:
            fill_folder(folder, _files(stretches))
        except OSError as error:
            shutil.rmtree(folder, ignore_errors=True)  # with no index, it would not play
            raise RunError(f"Cannot write to {folder}: {error.strerror}.") from error

    def _add(self, frame_set: FrameSet, update: Update) -> None:
        now, stretches = self._loop.snapshot, self._stretches
        seconds, size = (
            now.config.daemon.keep_last_s or self._extra_s,
            now.config.daemon.keep_at_most_mb * 1e6,
        )
        if (
            now.starts != self._starts or now.diverted or not seconds
        ):  # no replay would start afresh in that place
            self._starts = now.starts
            stretches.clear()
        if not seconds or now.diverted:
            return
        last = stretches[-1] if stretches else None
        if not last or update.t - last.start >= seconds / STRETCHES or last.size >= size / STRETCHES:
            last = Stretch(checkpoint := self._loop.checkpoint(), now.settings)
            last.size = sum(each.background_grey.nbytes for each in checkpoint.learnt.values())
        last.updates.append((now.judgement.rig.routed(frame_set), update))
        last.size += sum(_size(frame) for frame in frame_set.frames if frame is not None)
        if len(last.updates) == 1:
            stretches.append(last)
        while stretches and (
            update.t - stretches[0].start > seconds or sum(each.size for each in stretches) > size
        ):
            stretches.popleft()


def _files(stretches: list[Stretch]) -> Files:
    first, cropper, lines = stretches[0], Cropper(), []
    frame_sets, updates = zip(*(pair for each in stretches for pair in each.updates.copy()), strict=True)
    for number, update in enumerate([updates[0].for_newcomer(), *updates[1:]]):
        shown = cropper.shown(update, first.settings.config.output.region)
        lines.append(json_record(shown._replace(frame=number, t=update.t - first.start)) + "\n")
    yield from first.settings.files()
    yield from checkpoint_files(first.checkpoint)
    yield from recording_files(frame_sets)
    yield TOUCHES, "".join(lines).encode()


def _size(frame: Frame) -> int:
    return len(frame) if isinstance(frame, bytes) else frame.nbytes

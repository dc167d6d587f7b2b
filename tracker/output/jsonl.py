"""JSON Lines: one line for each frame."""

import json
import logging
import queue
import threading
import time
from pathlib import Path

from tracker.files import check_writable
from tracker.output.contract import Update
from tracker.types import Touch

log = logging.getLogger(__name__)

MOST_WAITING = 4096  # lines


def json_line(update: Update) -> str:
    touches = [_fields(touch) for touch in update.touches]
    return json.dumps({"frame": update.frame, "t": round(update.t, 4), "touches": touches}) + "\n"


def _fields(touch: Touch) -> dict[str, object]:
    fields = touch._asdict() | {"x": round(touch.x, 5), "y": round(touch.y, 5)}
    if not touch.cancelled:
        del fields["cancelled"]
    return fields


class JsonLines:
    def __init__(self, target: str, lossless: bool, resume: bool) -> None:
        """A lossless output waits for its reader. Any other drops lines when the reader is far behind."""
        self.name, self._lossless, self._mode = f"jsonl:{target}", lossless, "a" if resume else "w"
        self._path = None if target == "-" else Path(target)
        if self._path:
            check_writable(self._path)
        self.problem: str | None = None
        self.error: OSError | None = None
        self._updates: queue.SimpleQueue[Update | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._serve, name=self.name, daemon=True)
        self._thread.start()

    @property
    def crowded(self) -> bool:
        return self._updates.qsize() >= MOST_WAITING and not self.error

    def send(self, update: Update) -> None:
        if self.error:
            return
        if self._lossless or not self.crowded:
            self._updates.put(update)
        elif not self.problem:
            self.problem = f"{self.name} is not read fast enough, so lines are dropped."
            log.warning("%s", self.problem)

    def stop(self) -> None:
        self._updates.put(None)

    def close(self, deadline: float) -> None:
        self._thread.join(deadline - time.monotonic())

    @property
    def busy(self) -> bool:
        return self._thread.is_alive()

    def _serve(self) -> None:
        update = self._updates.get()  # so a run that fails before its first frame harms no file
        try:
            if update:
                with open(self._path or 1, self._mode, encoding="utf-8", closefd=bool(self._path)) as file:
                    while update:
                        file.write(json_line(update))
                        if self._updates.empty():
                            file.flush()
                            self.problem = None
                        update = self._updates.get()
        except OSError as error:
            self.problem, self.error = f"Cannot write {self.name}: {error.strerror}.", error

"""Ending a hung process, and remembering that it died in the OpenCL driver.

The note's first line is mapped into memory, and names the thread that is in the driver now. `faulthandler`
adds the rest, on a fatal signal or a hang only, so a power cut or `kill -9` is not blamed on the driver.
"""

import contextlib
import faulthandler
import logging
import mmap
import os
import re
import sys
import threading
from pathlib import Path
from typing import TextIO

from tracker.backends.choice import choose_backend
from tracker.detect.binarize.binarizer import Backend
from tracker.detect.binarize.native import NativeBackend
from tracker.errors import InputError
from tracker.geometry.rig import Rig

log = logging.getLogger(__name__)

HANG_S, TICK_S = 20, 1  # no frame takes that long, but building the kernels takes seconds
MARK = b"In the OpenCL driver: thread 0x%016x\n"
NOBODY = MARK % 0


class CrashGuard:
    """Chooses the back end, and keeps the note. It is entered for each call into the driver."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._closed: threading.Event | None = None  # while it watches for a hang
        self._silent_s = 0.0
        self._note: TextIO | None = None
        self._mark: mmap.mmap | bytearray = bytearray(NOBODY)
        self.problem: str | None = None

    def choose_backend(self, rig: Rig) -> Backend:
        settings = rig.config.detection
        self.close()  # proving a device may take longer than a hang
        if settings.backend != "opencv" and self._blames_opencl():
            cause = (
                f"An earlier run hung or crashed while it used OpenCL. Delete {self._path} to try it again."
            )
            if settings.backend == "opencl":
                raise InputError(cause)
            self.problem = f"Using the CPU. {cause}"
            log.warning("%s", self.problem)
            return NativeBackend()
        self.problem, backend = None, choose_backend(rig, self._note_hung_trial)
        if not isinstance(backend, NativeBackend):
            backend.in_driver = self
        return backend

    def beat(self, backend: Backend) -> None:
        """Promise to call again within HANG_S."""
        note = sys.stderr if isinstance(backend, NativeBackend) else self._open_note()
        faulthandler.enable(note)
        self._silent_s = 0
        if not self._closed:
            self._closed = threading.Event()
            threading.Thread(
                target=self._end_a_hang, args=(self._closed,), name="watchdog", daemon=True
            ).start()

    def close(self) -> None:
        if self._closed:
            self._closed.set()
            self._closed = None
        faulthandler.disable()
        if self._note:
            self._note.close()
            self._note, self._mark = None, bytearray(NOBODY)

    def __enter__(self) -> None:
        self._mark[:] = MARK % threading.get_ident()

    def __exit__(self, *_: object) -> None:
        self._mark[:] = NOBODY

    def _end_a_hang(self, closed: threading.Event) -> None:
        """It counts its own ticks, since the clock also runs while the process is stopped or asleep."""
        while not closed.wait(TICK_S):
            self._silent_s += TICK_S
            if self._silent_s > HANG_S:
                faulthandler.dump_traceback_later(1e-3, exit=True, file=self._note or sys.stderr)
                closed.wait(TICK_S)
                os._exit(1)  # that is stuck too, on a standard error that nobody reads

    def _note_hung_trial(self, reason: str) -> None:
        print(reason, file=self._open_note(), flush=True)
        self.__enter__()

    def _blames_opencl(self) -> bool:
        note = self._path.read_text("utf-8", "replace") if self._path.is_file() else ""
        mark, _, dump = note.partition("\n")
        if not dump:
            return False
        inside, crashed = _thread_in(mark, "driver: thread"), _thread_in(dump, "Current thread")
        # A hang names no thread. Nor does a fatal signal in one that is not Python's, but the driver's.
        if (crashed == inside) if crashed else (inside or "Fatal Python error" in dump):
            return True
        log.warning("An earlier run hung or crashed, though not in OpenCL:\n%s", dump)
        with contextlib.suppress(OSError):
            self._path.unlink()
        return False

    def _open_note(self) -> TextIO:
        if not self._note:
            try:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._path.write_bytes(NOBODY)
                self._note = self._path.open("a+", encoding="utf-8")
                self._mark = mmap.mmap(self._note.fileno(), len(NOBODY))
            except OSError as error:
                log.warning("A driver crash cannot be noted in %s: %s.", self._path, error.strerror)
        return self._note or sys.stderr


def _thread_in(text: str, label: str) -> int:
    found = re.search(rf"{label} 0x([0-9a-f]+)", text)
    return int(found[1], 16) if found else 0

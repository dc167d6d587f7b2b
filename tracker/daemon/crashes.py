"""Ending a hung process, and remembering that it died on OpenCL.

`faulthandler` needs neither the interpreter nor a living main thread. It writes to the note only on
a fatal signal or a hang, so a power cut or `kill -9` is not blamed on the driver.
"""

import contextlib
import faulthandler
import logging
import os
import re
import signal
import sys
from pathlib import Path
from typing import TextIO

from tracker.binarize.contract import Backend
from tracker.binarize.devices import choose_backend
from tracker.binarize.opencv import OpenCVBackend
from tracker.config import Detection
from tracker.errors import InputError

log = logging.getLogger(__name__)

HANG_S = 20
TRIAL = "OpenCL's trial:"
IN_OPENCL = re.compile(rf"{TRIAL}|Fatal Python error|pyopencl|binarize/opencl\.py")


class CrashGuard:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "opencl-crash.txt"
        self._note: TextIO | None = None
        self.problem: str | None = None

    def choose_backend(self, settings: Detection) -> Backend:
        if settings.backend == "opencv" or not self._blames_opencl():
            self.problem = None
            return choose_backend(
                settings, lambda reason: print(TRIAL, reason, file=self._open_note(), flush=True)
            )
        cause = f"An earlier run hung or crashed while it used OpenCL. Delete {self._path} to try it again."
        if settings.backend == "opencl":
            raise InputError(cause)
        self.problem = f"Using OpenCV. {cause}"
        log.warning("%s", self.problem)
        return OpenCVBackend()

    def beat(self, backend: Backend) -> None:
        """Promise to call again within HANG_S."""
        note = sys.stderr if isinstance(backend, OpenCVBackend) else self._open_note()
        faulthandler.enable(note)
        faulthandler.dump_traceback_later(HANG_S, exit=True, file=note)

    def close(self) -> None:
        faulthandler.cancel_dump_traceback_later()
        faulthandler.disable()
        if self._note:
            self._note.close()
            self._note = None

    def _blames_opencl(self) -> bool:
        if not (self._path.is_file() and (note := self._path.read_text("utf-8", "replace"))):
            return False
        _, found, culprit = note.partition(
            "Current thread"
        )  # a hang names none; nor does a driver's own thread
        if IN_OPENCL.search(culprit.partition("\n\n")[0] if found else note):
            return True
        log.warning("An earlier run hung or crashed, though not in OpenCL:\n%s", note)
        with contextlib.suppress(OSError):
            self._path.unlink()
        return False

    def _open_note(self) -> TextIO:
        if not self._note:
            try:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._note = self._path.open("a", encoding="utf-8")
            except OSError as error:
                log.warning("A driver crash cannot be noted in %s: %s.", self._path, error.strerror)
        return self._note or sys.stderr


def pause(*_: object) -> None:
    """Handle Ctrl-Z, which is no hang."""
    faulthandler.cancel_dump_traceback_later()
    os.kill(os.getpid(), signal.SIGSTOP)

"""What the Teach and Test steps share: a course of prompts, and then long work beside the tracking."""

import logging
import threading
from collections.abc import Callable
from typing import Any, Literal, TypeVar

from tracker.errors import InputError, RunError
from tracker.runtime.installation import Installation
from tracker.setup.prompter import Prompter
from tracker.teaching.apart import CANCELLED, Apart
from tracker.teaching.learner import Progress

log = logging.getLogger(__name__)

T = TypeVar("T")
Phase = Literal["idle", "showing", "watching", "working", "done", "failed"]


class Errand:
    """Call its methods on the loop's thread."""

    def __init__(self, installation: Installation) -> None:
        self._installation, self._loop = installation, installation.loop
        self.phase: Phase = "idle"
        self.messages: list[str] = []
        self.prompter: Prompter | None = None  # while it is showing
        self._job: Apart[Any] | None = None

    @property
    def running(self) -> bool:
        return self.phase in ("showing", "watching", "working")

    @property
    def share(self) -> float:
        """How much of the work is done."""
        return job.share if (job := self._job) else 0

    def cancel(self) -> None:
        if self._job:
            self._job.stop()
        elif self.prompter:
            self.prompter.end(CANCELLED)

    def _check_calibrated(self) -> None:
        if not self._installation.settings.calibration:
            raise InputError("Calibrate first, so that the table knows where the dots are.")

    def _work(self, work: Callable[[Progress], T], conclude: Callable[[T], list[str]]) -> None:
        """`conclude` returns what to tell the user."""
        self._job = job = Apart(work)
        self._enter("working")

        def wait() -> None:
            try:
                outcome = job.result()
            except (InputError, RunError) as error:
                cause = str(error)
                self._loop.ask(lambda: self._enter("failed", [cause]))
            else:
                self._loop.ask(lambda: self._enter("done", conclude(outcome)))

        threading.Thread(target=wait, name="errand", daemon=True).start()

    def _enter(self, phase: Phase, messages: list[str] | None = None) -> None:
        self.prompter = self.prompter if phase == "showing" else None
        self._job = self._job if phase == "working" else None
        self.phase, self.messages = phase, messages or []
        for each in self.messages:
            log.info("%s", each)

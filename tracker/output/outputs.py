"""Several outputs at once."""

import logging
import time
from collections.abc import Callable, Sequence
from typing import Self

from tracker import config
from tracker.errors import InputError, RunError
from tracker.output.contract import Output, Update
from tracker.output.kinds import Run, kind_of

log = logging.getLogger(__name__)

CLOSING_S = 0.6  # enough to cancel sixteen contacts at 9600 baud
READY_S = 1
POLL_S = 0.01


class Outputs:
    """The open outputs of a run. None of them holds up another."""

    def __init__(self, settings: config.Output, live: bool = False, paced: bool = True) -> None:
        """Live outputs wait for a port that is absent. Unpaced ones lose no line."""
        self._settings, self._live, self._paced = config.Output(), live, paced
        self.all: list[Output] = []
        self._dead: set[Output] = set()
        self._begun: set[str] = set()
        self.interrupted = False  # ends the waiting for a slow reader
        self.use(settings)

    def use(self, settings: config.Output) -> None:
        """Change to these outputs, or raise and keep the earlier ones. Those that stay are not disturbed."""
        earlier = self._settings
        try:
            self._open_all(settings)
        except InputError:
            self._open_all(earlier)
            raise
        finally:
            self._drop(lambda output: output.name not in self._settings.targets)
        self._begun.update(settings.targets)

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + READY_S
        while not all(output.ready for output in self.all) and time.monotonic() < deadline:
            time.sleep(POLL_S)

    def send(self, update: Update) -> None:
        for output in self.all:
            output.send(update)
        for output in self.all:
            self._wait_for(output)
            if output.error and output not in self._dead:
                self._dead.add(output)
                if self._dead.issuperset(self.all):
                    self._raise_error(output)
                log.warning("%s Tracking goes on.", output.problem)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        _close(self.all)
        for output in self.all:
            self._wait_for(output)
            if not failure:
                self._raise_error(output)

    def _wait_for(self, output: Output) -> None:
        while not (self._paced or self.interrupted) and output.behind:
            time.sleep(POLL_S)

    def _raise_error(self, output: Output) -> None:
        """A daemon outlives a full disk, though not its reader."""
        if isinstance(output.error, BrokenPipeError):
            raise output.error
        if output.error and not self._live:
            raise RunError(output.problem)

    def _drop(self, unwanted: Callable[[Output], bool]) -> None:
        _close(leaving := list(filter(unwanted, self.all)))
        self.all = [output for output in self.all if output not in leaving]

    def _open_all(self, settings: config.Output) -> None:
        """A port takes one user, so those that change are closed first."""
        old, self._settings = self._settings, settings
        same_line = (settings.baud, settings.display_rotation) == (old.baud, old.display_rotation)
        self._drop(
            lambda each: (
                kind_of(each.name).reaches_board and not (same_line and each.name in settings.targets)
            )
        )
        self._drop(self._dead.__contains__)
        self._dead.clear()
        for spec in settings.targets:
            if all(output.name != spec for output in self.all):
                run = Run(settings, self._live, self._paced, resumed=spec in self._begun)
                self.all = [*self.all, kind_of(spec).open(run)]


def _close(outputs: Sequence[Output]) -> None:
    deadline = time.monotonic() + CLOSING_S
    for output in outputs:
        output.stop()
    for output in outputs:
        output.close(deadline)

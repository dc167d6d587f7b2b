"""Several outputs at once."""

import logging
import time
from collections.abc import Callable, Sequence
from typing import Self

from tracker.config import Config
from tracker.errors import InputError, RunError
from tracker.output.contract import Output, Update
from tracker.output.kinds import Run, kind_of
from tracker.output.region import Cropper

log = logging.getLogger(__name__)

CLOSING_S = 0.6  # enough to cancel sixteen contacts at 9600 baud
READY_S = 5  # a USB host takes longest
POLL_S = 0.01  # about a frame


class Outputs:
    """The open outputs of a run. None of them holds up another."""

    def __init__(self, config: Config, live: bool = False, paced: bool = True) -> None:
        """Live outputs wait for a port that is absent. Unpaced ones lose no line."""
        self._config, self._live, self._paced, self._cropper = Config(), live, paced, Cropper()
        self.all: list[Output] = []
        self._dead: set[Output] = set()
        self._begun: set[str] = set()
        self.interrupted = False  # ends the waiting for a slow reader
        self.use(config)

    def use(self, config: Config) -> None:
        """Change to these outputs, or raise and keep the earlier ones. Those that stay are not disturbed."""
        earlier = self._config
        try:
            self._open_all(config)
        except InputError:
            self._open_all(earlier)
            raise
        finally:
            self._drop(lambda output: output.name not in self._config.output.targets)
        self._begun.update(config.output.targets)

    def wait_until_ready(self, for_clients: bool = False) -> None:
        for output in self.all if for_clients else ():
            if output.clients == 0:
                log.info("Waiting for a client of %s. Ctrl-C ends it.", output.name)
            while output.clients == 0:
                time.sleep(POLL_S)
        deadline = time.monotonic() + READY_S
        while not all(output.ready or output.problem for output in self.all) and time.monotonic() < deadline:
            time.sleep(POLL_S)

    def send(self, update: Update) -> None:
        update = self._cropper.shown(update, self._config.output.region)
        for output in self.all:
            output.send(update)
        for output in self.all:
            if not self._paced:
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
            if not (self._live or (self._paced and failure)):
                self._wait_for(output)
            if not failure:
                self._raise_error(output)

    def _wait_for(self, output: Output) -> None:
        while not self.interrupted and output.behind:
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

    def _open_all(self, config: Config) -> None:
        """A port takes one user, so those that change are closed first. A file stays, to lose no line."""
        old, self._config = self._config, config

        def changes(output: Output) -> bool:
            kind = kind_of(output.name)
            stays = output.name in config.output.targets and kind.settings(config) == kind.settings(old)
            return kind.needs_pace and not stays

        self._drop(changes)
        self._drop(self._dead.__contains__)
        self._dead.clear()
        for spec in config.output.targets:
            if all(output.name != spec for output in self.all):
                run = Run(config, self._live, self._paced, resumed=spec in self._begun)
                self.all = [*self.all, kind_of(spec).open(run)]


def _close(outputs: Sequence[Output]) -> None:
    deadline = time.monotonic() + CLOSING_S
    for output in outputs:
        output.stop()
    for output in outputs:
        output.close(deadline)

"""Several outputs at once, from their `--output` names. None of them holds up another."""

import logging
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

from tracker import config
from tracker.errors import InputError, RunError
from tracker.output.contract import Output, Update
from tracker.output.dialects import PenMount, Tuio, Wire
from tracker.output.jsonl import JsonLines
from tracker.output.links import MockLink, SerialLink, UdpLink
from tracker.output.sender import Sender

log = logging.getLogger(__name__)

FORMS = "serial:PORT, mock, jsonl:PATH, jsonl:-, tuio:HOST:PORT or penmount:PORT"
CLOSING_S = 0.6  # enough to cancel sixteen contacts at 9600 baud


def parse_spec(spec: str) -> tuple[str, str]:
    """Return the kind of an output, and its target."""
    kind, _, target = spec.partition(":")
    host, _, port = target.rpartition(":")
    if (
        spec == "mock"
        or (kind in ("serial", "penmount", "jsonl") and target)
        or (kind == "tuio" and host and port.isdecimal() and 0 < int(port) < 65_536)
    ):
        return kind, target
    raise InputError(f'"{spec}" is not an output. Use {FORMS}.')


def needs_pace(specs: Sequence[str]) -> bool:
    return any(parse_spec(spec)[0] != "jsonl" for spec in specs)


def files_written(specs: Sequence[str]) -> list[Path]:
    return [Path(target) for kind, target in map(parse_spec, specs) if kind == "jsonl" and target != "-"]


def reaches_board(spec: str) -> bool:
    return parse_spec(spec)[0] in ("serial", "penmount", "mock")


class Outputs:
    def __init__(self, settings: config.Output, live: bool = False, paced: bool = True) -> None:
        """Live outputs wait for a port that is absent. Unpaced ones lose no line."""
        self._settings, self._live, self._paced = config.Output(), live, paced
        self.all: list[Output] = []
        self._dead: set[JsonLines] = set()
        self._begun: set[str] = set()  # files that are added to, if opened again
        self.interrupted: Callable[[], bool] = lambda: False  # ends the waiting for a slow reader
        self.use(settings)

    @property
    def senders(self) -> list[Sender]:
        return [output for output in self.all if isinstance(output, Sender)]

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
        for sender in self.senders:
            sender.ready.wait(1)

    def send(self, update: Update) -> None:
        for output in self.all:
            output.send(update)
        for file in self._files():
            while file.crowded and not self._paced and not self.interrupted():
                time.sleep(0.01)
            if file.error and file not in self._dead:
                self._dead.add(file)
                if self._dead.issuperset(self.all):
                    self._raise_error(file)
                log.warning("%s Tracking goes on.", file.problem)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        _close(self.all)
        for file in self._files():
            while file.busy and not (self._paced or self.interrupted()):
                time.sleep(0.01)
            if not failure:
                self._raise_error(file)

    def _files(self) -> list[JsonLines]:
        return [output for output in self.all if isinstance(output, JsonLines)]

    def _raise_error(self, file: JsonLines) -> None:
        """A daemon outlives a full disk, though not its reader."""
        if isinstance(file.error, BrokenPipeError):
            raise file.error
        if file.error and not self._live:
            raise RunError(file.problem)

    def _drop(self, unwanted: Callable[[Output], bool]) -> None:
        _close(leaving := list(filter(unwanted, self.all)))
        self.all = [output for output in self.all if output not in leaving]

    def _open_all(self, settings: config.Output) -> None:
        """A port takes one user, so those that change are closed first."""
        old, self._settings = self._settings, settings
        same_line = (settings.baud, settings.display_rotation) == (old.baud, old.display_rotation)
        self._drop(
            lambda each: reaches_board(each.name) and not (same_line and each.name in settings.targets)
        )
        self._drop(self._dead.__contains__)
        self._dead.clear()
        for spec in settings.targets:
            if all(output.name != spec for output in self.all):
                self.all = [*self.all, self._open(spec)]

    def _open(self, spec: str) -> Output:
        (kind, target), settings = parse_spec(spec), self._settings
        if kind == "jsonl":
            return JsonLines(target, lossless=not self._paced, resume=spec in self._begun)
        if kind == "tuio":
            host, _, port = target.rpartition(":")
            return Sender(spec, UdpLink(host.strip("[]"), int(port)), Tuio(), self._live)
        link = MockLink(settings.baud) if kind == "mock" else SerialLink(target, settings.baud)
        return Sender(
            spec, link, (PenMount if kind == "penmount" else Wire)(settings.display_rotation), self._live
        )


def _close(outputs: Sequence[Output]) -> None:
    deadline = time.monotonic() + CLOSING_S
    for output in outputs:
        output.stop()
    for output in outputs:
        output.close(deadline)

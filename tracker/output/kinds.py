"""The kinds of output. A new one is a class here, and an entry in KINDS."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar, NamedTuple

from tracker import config
from tracker.errors import InputError
from tracker.output.contract import Output
from tracker.output.dialects import PenMount, Tuio, Wire
from tracker.output.jsonl import JsonLines
from tracker.output.links import MockLink, SerialLink, UdpLink
from tracker.output.sender import Sender


class Run(NamedTuple):
    """What an output needs to know of the run that opens it."""

    settings: config.Output
    live: bool  # it waits for a line that is absent
    paced: bool  # the frames come in real time, so nothing may hold them up
    resumed: bool  # this output was open before


class Kind(ABC):
    """An output as `--output` names it: what it needs, and how to open it."""

    form: ClassVar[str]
    needs_pace: ClassVar[bool] = True  # its far end lives in real time
    reaches_board: ClassVar[bool] = False  # it follows `baud` and `display_rotation`, and needs a calibration

    def __init__(self, spec: str) -> None:
        self.spec, self.target = spec, spec.partition(":")[2]

    def is_valid(self) -> bool:
        return bool(self.target)

    @property
    def file(self) -> Path | None:
        """The file that it writes."""
        return None

    @property
    def port(self) -> Path | None:
        """The device that it writes to."""
        return None

    @abstractmethod
    def open(self, run: Run) -> Output: ...


class SerialKind(Kind):
    """Wire format 1 on a serial port."""

    form, reaches_board = "serial:PORT", True
    dialect: ClassVar[type[Wire | PenMount]] = Wire

    @property
    def port(self) -> Path | None:
        return None if "://" in self.target else Path(self.target)

    def open(self, run: Run) -> Output:
        link = SerialLink(self.target, run.settings.baud)
        return Sender(self.spec, link, self.dialect(run.settings.display_rotation), run.live)


class PenMountKind(SerialKind):
    """A PenMount 6250 touchscreen on a serial port."""

    form, dialect = "penmount:PORT", PenMount


class MockKind(Kind):
    """Wire format 1 to a board in this process."""

    form, reaches_board = "mock", True

    def is_valid(self) -> bool:
        return self.spec == self.form

    def open(self, run: Run) -> Output:
        return Sender(self.spec, MockLink(run.settings.baud), Wire(run.settings.display_rotation), run.live)


class JsonLinesKind(Kind):
    """JSON Lines to a file, or to standard output."""

    form, needs_pace = "jsonl:PATH, jsonl:-", False

    @property
    def file(self) -> Path | None:
        return None if self.target == "-" else Path(self.target)

    def open(self, run: Run) -> Output:
        return JsonLines(self.spec, self.file, lossless=not run.paced, resume=run.resumed)


class TuioKind(Kind):
    """TUIO 1.1 over UDP."""

    form = "tuio:HOST:PORT"

    def is_valid(self) -> bool:
        host, _, port = self.target.rpartition(":")
        return bool(host) and port.isdecimal() and 0 < int(port) < 65_536

    def open(self, run: Run) -> Output:
        host, _, port = self.target.rpartition(":")
        return Sender(self.spec, UdpLink(host.strip("[]"), int(port)), Tuio(), run.live)


KINDS: dict[str, type[Kind]] = {
    "serial": SerialKind,
    "mock": MockKind,
    "jsonl": JsonLinesKind,
    "tuio": TuioKind,
    "penmount": PenMountKind,
}
FORMS = " or ".join(", ".join(kind.form for kind in KINDS.values()).rsplit(", ", 1))


def kind_of(spec: str) -> Kind:
    kind = KINDS.get(spec.partition(":")[0])
    if kind and (named := kind(spec)).is_valid():
        return named
    raise InputError(f'"{spec}" is not an output. Use {FORMS}.')


def needs_pace(specs: list[str]) -> bool:
    return any(kind_of(spec).needs_pace for spec in specs)


def files_written(specs: list[str]) -> list[Path | None]:
    return [kind_of(spec).file for spec in specs]

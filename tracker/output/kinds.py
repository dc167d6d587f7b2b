"""The kinds of output. A new one is a class here, and an entry in KINDS."""

import os
from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar, NamedTuple

from tracker.config import Config
from tracker.errors import InputError
from tracker.output.contract import Output
from tracker.output.dialects import PenMount, Wire
from tracker.output.jsonl import Earlier, JsonLines
from tracker.output.links import Link, MockLink, SerialLink, UdpLink
from tracker.output.panel import Panel
from tracker.output.sender import Sender
from tracker.output.servers import JsonSocket, Server, ServerLink
from tracker.output.tcp import TcpLink
from tracker.output.tuio import Tuio
from tracker.output.uinput import Events, UinputLink, uinput_lack
from tracker.output.usb import hid
from tracker.output.usb.function import UsbLink
from tracker.output.usb.gadget import Gadget
from tracker.support import system
from tracker.support.addresses import listening_address, may_hold_secret, without_secrets
from tracker.support.network import check_own_host


class Run(NamedTuple):
    """What an output needs to know of the run that opens it."""

    config: Config
    live: bool  # it waits for a line that is absent
    paced: bool  # the frames come in real time, so nothing may hold them up
    resumed: bool  # this output was open before


class Kind(ABC):
    """An output as `--output` names it: what it needs, and how to open it."""

    form: ClassVar[str]
    needs_pace: ClassVar[bool] = True  # its far end lives in real time
    needs_calibration: ClassVar[bool] = False  # its touches click

    def __init__(self, spec: str) -> None:
        self.spec, self.target = spec, spec.partition(":")[2]

    def is_valid(self) -> bool:
        return bool(self.target) if ":" in self.form else self.spec == self.form

    @property
    def file(self) -> Path | None:
        """The file that it writes."""
        return None

    @property
    def port(self) -> Path | None:
        """The serial port that it writes to."""
        return None

    def lack(self, root: Path) -> str | None:
        """What the machine whose files are under `root` lacks for it, with the remedy."""
        return None

    def check_place(self, made: Path) -> None:
        """Refuse a place that is not on this machine. The folder `made` will be."""
        if self.file and self.file.parent != made and not self.file.parent.is_dir():
            raise InputError(f"There is no folder {self.file.parent} for the output {self.spec}.")

    def settings(self, config: Config) -> object:
        """What it takes from the config. When that changes, it is opened anew."""
        return None

    @abstractmethod
    def open(self, run: Run) -> Output: ...


class SerialKind(Kind):
    """Wire format 1 on a serial port."""

    form, needs_calibration = "serial:PORT", True
    dialect: ClassVar[type[Wire | PenMount]] = Wire

    @property
    def port(self) -> Path | None:
        return Path(self.target) if self.target and "://" not in self.target else None

    def settings(self, config: Config) -> object:
        return config.output.baud, config.output.display_rotation

    def open(self, run: Run) -> Output:
        link = SerialLink(self.target, run.config.output.baud)
        return Sender(self.spec, link, self.dialect(run.config.output.display_rotation), run.live)


class PenMountKind(SerialKind):
    """A PenMount 6250 touchscreen on a serial port."""

    form, dialect = "penmount:PORT", PenMount


class MockKind(SerialKind):
    """Wire format 1 to a board in this process."""

    form = "mock"

    def open(self, run: Run) -> Output:
        settings = run.config.output
        return Sender(self.spec, MockLink(settings.baud), Wire(settings.display_rotation), run.live)


class ScreenKind(Kind):
    """A touchscreen that a host knows without being told, down to its size."""

    needs_calibration = True

    def settings(self, config: Config) -> Panel:
        return Panel(config.display, config.output.display_rotation)


class UsbKind(ScreenKind):
    """This board, as a touchscreen of whatever its device port is plugged into."""

    form, LINUX_ONLY = "usb", ("The output usb", "use serial, or tuio over the network")

    def lack(self, root: Path) -> str | None:
        return system.lack(*self.LINUX_ONLY) or Gadget(root).lack()

    def open(self, run: Run) -> Output:
        system.require_linux(*self.LINUX_ONLY)
        panel = self.settings(run.config)
        return Sender(self.spec, UsbLink(hid.descriptor(panel), Gadget()), hid.Reports(panel), run.live)


class UinputKind(ScreenKind):
    """A touchscreen of this machine."""

    form, LINUX_ONLY = "uinput", ("The output uinput", "use ws for a web page, or tuio for a program")

    def lack(self, root: Path) -> str | None:
        return system.lack(*self.LINUX_ONLY) or uinput_lack(root)

    def open(self, run: Run) -> Output:
        system.require_linux(*self.LINUX_ONLY)
        panel = self.settings(run.config)
        return Sender(self.spec, UinputLink(panel), Events(panel), run.live)


class JsonLinesKind(Kind):
    """JSON Lines to a file, or to standard output."""

    form, needs_pace = "jsonl:PATH, jsonl:-", False

    @property
    def file(self) -> Path | None:
        return None if self.target == "-" else Path(self.target)

    def open(self, run: Run) -> Output:
        # A replay can make its lines again. The daemon cannot, so all its runs stay.
        earlier: Earlier = "continue" if run.resumed else "date" if run.live else "keep"
        return JsonLines(self.spec, self.file, lossless=not run.paced, earlier=earlier)


class NetworkKind(Kind):
    """One with a host and a port."""

    def __init__(self, spec: str) -> None:
        super().__init__(spec)
        self.address = listening_address(self.target) or ("", 0)

    def is_valid(self) -> bool:
        return bool(self.address[1])

    def check_place(self, made: Path) -> None:
        check_own_host(self.address[0])

    def settings(self, config: Config) -> object:
        return config.display, config.output.tuio_blobs, config.output.origins

    def websocket(self, run: Run, text: bool) -> Server:
        from tracker.output.websocket import (
            WebSocketServer,
        )  # aiohttp takes a second to load on a small board

        return WebSocketServer(self.spec, *self.address, run.config.output.origins, text)


class WebSocketKind(NetworkKind):
    """JSON Lines to the clients of a WebSocket server."""

    form = "ws:[HOST:]PORT"

    def open(self, run: Run) -> Output:
        return JsonSocket(self.spec, self.websocket(run, text=True), run.config.display)


class TuioKind(NetworkKind):
    """TUIO 1.1 over UDP. Fingers are blobs only on request: a client such as Kivy would count each twice."""

    form = "tuio:HOST:PORT"

    def is_valid(self) -> bool:
        return super().is_valid() and bool(self.target.rpartition(":")[0])

    def check_place(self, made: Path) -> None:
        """Its host is another machine, and is waited for."""

    def open(self, run: Run) -> Output:
        dialect = Tuio(run.config.display, bool(run.config.output.tuio_blobs), datagrams=True)
        return Sender(self.spec, UdpLink(*self.address), dialect, run.live)


class TuioTcpKind(NetworkKind):
    """TUIO 1.1 to the clients of a TCP server."""

    form = "tuio-tcp:[HOST:]PORT"

    def link(self, run: Run) -> Link:
        return TcpLink(self.spec, *self.address)

    def open(self, run: Run) -> Output:
        dialect = Tuio(run.config.display, run.config.output.tuio_blobs is not False)
        return Sender(self.spec, self.link(run), dialect)


class TuioWebSocketKind(TuioTcpKind):
    """The same over WebSocket."""

    form = "tuio-ws:[HOST:]PORT"

    def link(self, run: Run) -> Link:
        return ServerLink(self.websocket(run, text=False))


KINDS: dict[str, type[Kind]] = {
    "serial": SerialKind,
    "usb": UsbKind,
    "uinput": UinputKind,
    "ws": WebSocketKind,
    "tuio": TuioKind,
    "tuio-tcp": TuioTcpKind,
    "tuio-ws": TuioWebSocketKind,
    "penmount": PenMountKind,
    "jsonl": JsonLinesKind,
    "mock": MockKind,
}
FORMS = " or ".join(", ".join(kind.form for kind in KINDS.values()).rsplit(", ", 1))


def kind_of(spec: str) -> Kind:
    kind = KINDS.get(spec.partition(":")[0])
    if kind and (named := kind(spec)).is_valid() and not may_hold_secret(spec):
        return named
    raise InputError(f'"{without_secrets(spec)}" is not an output. Use {FORMS}.')


def output_beside(folder: Path, spec: str) -> str:
    """Return an output of a config in this folder, with its file's path as from anywhere."""
    file = kind_of(spec).file
    return f"jsonl:{folder / os.path.expanduser(file)}" if file else spec  # noqa: PTH111 - it never raises


def needs_pace(specs: list[str]) -> bool:
    return any(kind_of(spec).needs_pace for spec in specs)


def files_written(specs: list[str]) -> list[Path | None]:
    return [kind_of(spec).file for spec in specs]

"""The lines that reports travel on."""

import contextlib
import errno
import logging
import os
import socket
import threading
import time
from abc import ABC, abstractmethod
from collections import Counter
from typing import Any

import serial

from tracker.errors import InputError
from tracker.output import wire
from tracker.output.mock_board import Receiver
from tracker.support.system import faults
from tracker.support.system.ports import PORT_ERRORS

log = logging.getLogger(__name__)

BITS_PER_BYTE = 10  # 8N1
WRITE_LIMIT_S = 0.1  # two of the wire's repeats: a port that takes nothing for so long is full
# A paced line has stopped if it holds more than this, and its queue grew with each of the last writes.
# The size alone does not tell: ttyACM counts a whole buffer for each pending write, however short.
MOST_QUEUED, MOST_RISES = 4 * wire.LONGEST, 4

REMEDIES = {
    errno.ENOENT: "Check the cable and the path; `twintouch doctor` lists the ports.",
    errno.EACCES: "Add this user to the group dialout.",
    errno.EAGAIN: "Another program holds it. If that is the service: sudo systemctl stop twintouch",
}


class LinkError(InputError):
    """The line cannot be used now, and may be later."""


class Link(ABC):
    """Carries a dialect's bytes. After a fault it is closed, and opened again."""

    quiet_s = 0.0  # to stay silent after opening

    @property
    def clients(self) -> int | None:
        return None

    def open(self) -> None:  # noqa: B027 - a server is always open
        """Raise LinkError if it cannot be used now."""

    def settle(self, stopping: threading.Event) -> None:
        """Wait until the far end is ready for the first report."""
        stopping.wait(self.quiet_s)

    @abstractmethod
    def write(self, data: bytes) -> float:
        """Return the seconds that these bytes will take on the line."""

    def close(self) -> None:  # noqa: B027
        """Undo `open`."""

    def release(self) -> None:  # noqa: B027
        """Give up, at the very end, what outlives a fault."""


def open_port(url: str, baud: int) -> Any:
    try:
        port = serial.serial_for_url(url, baud, timeout=0, write_timeout=WRITE_LIMIT_S, exclusive=True)
    except (ValueError, NotImplementedError, OverflowError) as error:
        raise InputError(f"Cannot open the port {url}: {error}. Check the port and the baud rate.") from error
    except PORT_ERRORS as error:
        code = faults.of_port(error)
        remedy = REMEDIES.get(code, "Check that it is a serial port.")
        raise LinkError(
            f"Cannot open the port {url}: {os.strerror(code) if code else error}. {remedy}"
        ) from error
    with contextlib.suppress(
        ValueError, AttributeError
    ):  # FTDI adapters wait 16 ms unless told; others refuse
        port.set_low_latency_mode(True)  # type: ignore[attr-defined, unused-ignore]
    return port


class SerialLink(Link):
    """A serial port, or one of pyserial's URLs."""

    quiet_s = wire.QUIET_S

    def __init__(self, url: str, baud: int) -> None:
        self._url, self._baud = url, baud
        self._port: Any = None
        self._queued = self._rises = 0

    def open(self) -> None:
        self._port, self._queued, self._rises = open_port(self._url, self._baud), 0, 0

    def write(self, data: bytes) -> float:
        try:
            before, self._queued = self._queued, getattr(self._port, "out_waiting", 0)
            self._rises = self._rises + 1 if self._queued > before else 0
            if self._queued > MOST_QUEUED and self._rises >= MOST_RISES:
                raise serial.SerialTimeoutException
            self._port.write(data)
        except PORT_ERRORS as error:
            with contextlib.suppress(*PORT_ERRORS):
                self._port.reset_output_buffer()  # stale touches are worse than none
            full = isinstance(error, serial.SerialTimeoutException)
            cause = "is full: nothing reads its far end" if full else f"went away ({error})"
            raise LinkError(f"The port {self._url} {cause}. Check the cable and the board.") from error
        return len(data) * BITS_PER_BYTE / self._baud

    def close(self) -> None:
        with contextlib.suppress(*PORT_ERRORS):
            self._port.close()


class MockLink(Link):
    """A line to a board in this process, which says what it saw when the line closes."""

    quiet_s = wire.QUIET_S

    def __init__(self, baud: int) -> None:
        self._baud, self._receiver = baud, Receiver()
        self._seen: Counter[str] = Counter()

    def open(self) -> None:
        self._seen.clear()

    def write(self, data: bytes) -> float:
        self._seen.update(event.kind for event in self._receiver.feed(data, time.monotonic()))
        return len(data) * BITS_PER_BYTE / self._baud

    def close(self) -> None:
        log.info(
            "The mock board saw %d downs, %d ups, %d cancels and %d CRC errors.",
            *(self._seen["down"], self._seen["up"], self._seen["cancel"], self._receiver.decoder.damaged),
        )


class UdpLink(Link):
    """Datagrams to one host."""

    _socket: socket.socket
    _address: Any

    def __init__(self, host: str, port: int) -> None:
        self._host, self._port = host, port

    def open(self) -> None:
        try:
            found = socket.getaddrinfo(self._host, self._port, type=socket.SOCK_DGRAM)
            family, kind, _, _, self._address = min(found)  # IPv4 first: that is where TUIO clients listen
            self._socket = socket.socket(family, kind)
        except (OSError, UnicodeError) as error:
            raise LinkError(f'Cannot find the host "{self._host}": {error}. Check its name.') from error

    def write(self, data: bytes) -> float:
        try:
            self._socket.sendto(data, self._address)
        except OSError as error:
            raise LinkError(f"Cannot send to {self._host}: {error.strerror}. Check the network.") from error
        return 0

    def close(self) -> None:
        self._socket.close()

"""The lines that reports travel on."""

import contextlib
import errno
import logging
import os
import socket
import termios
import time
from collections import Counter
from typing import Any, Protocol

import serial

from tracker.errors import InputError
from tracker.output import wire
from tracker.output.board import Receiver

log = logging.getLogger(__name__)

BITS_PER_BYTE = 10  # 8N1
WRITE_LIMIT_S = 0.1
MOST_QUEUED = 4 * wire.LONGEST  # a paced line that holds more has stopped
PORT_ERRORS = (OSError, termios.error)

REMEDIES = {
    errno.ENOENT: "Check the cable and the path; `twintouch doctor` lists the ports.",
    errno.EACCES: "Add this user to the group dialout.",
    errno.EAGAIN: "Another program holds it. If that is the service: sudo systemctl stop twintouch",
}


class LinkError(InputError):
    """The line cannot be used now, and may be later."""


class Link(Protocol):
    """Carries a dialect's bytes."""

    quiet_s: float  # to stay silent after opening

    def open(self) -> None: ...

    def write(self, data: bytes) -> float:
        """Return the seconds that these bytes will take on the line."""

    def close(self) -> None: ...


def open_port(url: str, baud: int) -> Any:
    try:
        port = serial.serial_for_url(url, baud, timeout=0, write_timeout=WRITE_LIMIT_S, exclusive=True)
    except (ValueError, NotImplementedError, OverflowError) as error:
        raise InputError(f"Cannot open the port {url}: {error}. Check the port and the baud rate.") from error
    except PORT_ERRORS as error:
        code = getattr(error, "errno", None) or 0
        remedy = REMEDIES.get(code, "Check that it is a serial port.")
        raise LinkError(
            f"Cannot open the port {url}: {os.strerror(code) if code else error}. {remedy}"
        ) from error
    with contextlib.suppress(
        ValueError, AttributeError
    ):  # FTDI adapters wait 16 ms unless told; others refuse
        port.set_low_latency_mode(True)  # type: ignore[attr-defined, unused-ignore]
    return port


class SerialLink:
    """A serial port, or one of pyserial's URLs."""

    quiet_s = wire.QUIET_S

    def __init__(self, url: str, baud: int) -> None:
        self._url, self._baud = url, baud
        self._port: Any = None

    def open(self) -> None:
        self._port = open_port(self._url, self._baud)

    def write(self, data: bytes) -> float:
        try:
            if getattr(self._port, "out_waiting", 0) > MOST_QUEUED:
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


class MockLink:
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


class UdpLink:
    """Datagrams to one host."""

    quiet_s = 0.0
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

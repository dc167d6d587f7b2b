"""The HID interface, served through FunctionFS. The host sees it unplugged when this process dies."""

import contextlib
import errno
import os
import select
import struct
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor

from tracker.output.links import Link, LinkError
from tracker.output.usb import hid
from tracker.output.usb.gadget import Gadget

ENUMERATION_S = 4  # a host takes a second or two to find a new device
WRITE_LIMIT_S = 0.25  # it polls each millisecond
POLL_S = 0.05  # between looks for a host

# From linux/usb/functionfs.h.
EVENT = struct.Struct("<BBHHHB3x")  # a control request, and the kind of event
ENABLE, SETUP, RESUME = 2, 4, 6  # after any other kind, the host is gone or asleep
NO_STRINGS = struct.pack("<4I", 2, 16, 0, 0)

# From USB 2.0 and HID 1.11: a request's type and number, and the high byte of its value.
TO_HOST, HID_CLASS, HID_DESCRIPTOR, REPORT_DESCRIPTOR = 0x80, 3, 0x21, 0x22
GET_DESCRIPTOR, GET_REPORT, GET_IDLE, SET_IDLE = (0x81, 6), (0xA1, 1), (0xA1, 2), (0x21, 10)
INPUT, FEATURE = 1, 3

NO_HOST = (
    "No computer listens on the USB cable. Plug it into one that is awake, with a cable that has data wires."
)


def answers(report_descriptor: bytes) -> dict[tuple[int, int, int], bytes]:
    """Return the answer to each control request that has one, by its type, number and value."""
    hid_descriptor = struct.pack(
        "<BBHBBBH", 9, HID_DESCRIPTOR, 0x111, 0, 1, REPORT_DESCRIPTOR, len(report_descriptor)
    )
    return {
        (*GET_DESCRIPTOR, HID_DESCRIPTOR << 8): hid_descriptor,
        (*GET_DESCRIPTOR, REPORT_DESCRIPTOR << 8): report_descriptor,
        (*GET_REPORT, INPUT << 8 | hid.TOUCHES): hid.NO_TOUCH,
        (*GET_IDLE, 0): b"\0",
    } | {(*GET_REPORT, FEATURE << 8 | id_): report for id_, report in hid.FEATURES.items()}


def interface(hid_descriptor: bytes) -> bytes:
    """Return the descriptors at full, high and super speed: one endpoint, polled each millisecond."""
    head, size = struct.pack("9B", 9, 4, 0, 0, 1, HID_CLASS, 0, 0, 0) + hid_descriptor, len(hid.NO_TOUCH)
    full, high = (struct.pack("<4BHB", 7, 5, TO_HOST | 1, 3, *each) for each in ((64, 1), (size, 4)))
    companion = struct.pack("<4BH", 6, 0x30, 0, 0, size)
    body = struct.pack("<3I", 3, 3, 4) + head + full + head + high + head + high + companion
    return struct.pack("<3I", 3, 12 + len(body), 0b111) + body


class UsbLink(Link):
    """It stays plugged in from its first opening to its release, whether or not a host listens."""

    quiet_s = 0.1  # Linux throws away what arrives in the first 50 ms

    def __init__(self, report_descriptor: bytes, gadget: Gadget) -> None:
        self._answers, self._gadget = answers(report_descriptor), gadget
        self._plugged: contextlib.ExitStack | None = None
        self._writing: Future[int] | None = None
        self._awake, self._expected_by = False, 0.0

    def open(self) -> None:
        if self._plugged:
            return
        if lack := self._gadget.lack():
            raise LinkError(lack)
        try:
            self._plugged, self._expected_by = self._plug(), time.monotonic() + ENUMERATION_S
        except OSError as error:
            remedy = (
                "Stop the other tracker or gadget." if error.errno == errno.EBUSY else "Prepare it again."
            )
            raise LinkError(f"Cannot use the USB gadget: {error.strerror}. {remedy}") from error

    def settle(self, stopping: threading.Event) -> None:
        """Only a report that is fetched shows that a host listens."""
        while not (self._deliver(hid.NO_TOUCH) or stopping.wait(POLL_S)):
            if time.monotonic() > self._expected_by:
                raise LinkError(NO_HOST)
        super().settle(stopping)

    def write(self, data: bytes) -> float:
        if not (self._deliver(data) if data else self._awake):
            raise LinkError(NO_HOST)
        return 0

    def release(self) -> None:
        if self._plugged:
            self._plugged.close()

    def _plug(self) -> contextlib.ExitStack:
        with contextlib.ExitStack() as stack:
            control = self._endpoint("ep0", stack)
            os.write(control, interface(self._answers[*GET_DESCRIPTOR, HID_DESCRIPTOR << 8]))
            os.write(control, NO_STRINGS)
            self._reports = self._endpoint("ep1", stack)
            self._threads, unplugged = stack.enter_context(ThreadPoolExecutor(2, "usb")), threading.Event()
            stack.callback(unplugged.set)
            self._threads.submit(self._serve_control, control, unplugged)
            self._gadget.bind()
            stack.callback(self._gadget.unbind)  # that also ends a write that is waiting
            return stack.pop_all()

    def _endpoint(self, name: str, stack: contextlib.ExitStack) -> int:
        endpoint = os.open(self._gadget.endpoints / name, os.O_RDWR | os.O_NONBLOCK)
        stack.callback(os.close, endpoint)
        return endpoint

    def _deliver(self, report: bytes) -> bool:
        """A write waits for the host whatever its flags, so another thread makes it."""
        if not self._awake or (self._writing and not self._writing.done()):
            return False
        self._writing = self._threads.submit(os.write, self._reports, report)
        try:
            return bool(self._writing.result(WRITE_LIMIT_S))
        except OSError:  # a time-out too
            return False

    def _serve_control(self, control: int, unplugged: threading.Event) -> None:
        while not unplugged.is_set():
            # The host may withdraw a request, and refusing one raises too.
            with contextlib.suppress(OSError):
                if select.select([control], [], [], 4 * POLL_S)[0]:
                    self._take_event(control, *EVENT.unpack(os.read(control, EVENT.size)))

    def _take_event(
        self, control: int, type_: int, number: int, value: int, _: int, length: int, kind: int
    ) -> None:
        if kind != SETUP:
            self._awake = kind in (ENABLE, RESUME)
        elif answer := self._answers.get((type_, number, value)):
            os.write(control, answer[:length])
        elif type_ & TO_HOST or (type_, number) == SET_IDLE:
            os.read(control, 0)  # reading accepts a command, and refuses a question
        else:
            os.write(control, b"")  # and writing refuses a command

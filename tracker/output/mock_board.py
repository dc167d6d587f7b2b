"""The far end of the wire, in Python: what a board would make of the bytes."""

import contextlib
import threading
import time
from collections import deque
from typing import Literal, NamedTuple, Self, get_args

from tracker.errors import InputError
from tracker.output import wire
from tracker.support.meters import Rate
from tracker.support.system.ports import MockPort
from tracker.types import MAX_CAMERAS

Kind = Literal["down", "move", "up", "cancel"]

POLL_S = 0.01  # about a frame
MOST_EVENTS = 100_000  # kept: minutes of ten fingers


class BoardEvent(NamedTuple):
    """`x` and `y` run from 0 to 1. `id` is the one on the wire, and `t` is by time.monotonic."""

    kind: Kind
    id: int
    x: float
    y: float
    cameras: tuple[int, ...]
    t: float


class Receiver:
    """Turns bytes into events. It does no I/O."""

    def __init__(self) -> None:
        self.decoder, self.rate = wire.Decoder(), Rate()
        self.contacts: dict[int, BoardEvent] = {}
        self.reports = self.gaps = 0
        self._sequence: int | None = None
        self._heard_at = 0.0

    def feed(self, data: bytes, t: float) -> list[BoardEvent]:
        """Take the bytes that had arrived by `t`. Call it with none too, so that silence is noticed."""
        events = []
        if t - self._heard_at > wire.SILENCE_S:
            events = [self._end(id_, "cancel", t) for id_ in list(self.contacts)]
            self._sequence = None
        for report in self.decoder.feed(data):
            self.reports += 1
            self.gaps += self._sequence is not None and report.sequence != (self._sequence + 1) % 256
            self._sequence, self._heard_at = report.sequence, t
            self.rate.tick()
            events += self._apply(report, t)
        return events

    def _apply(self, report: wire.Report, t: float) -> list[BoardEvent]:
        listed = {contact.id for contact in report.contacts}
        events = [self._end(id_, "up", t) for id_ in list(self.contacts) if id_ not in listed]
        for id_, x, y, info in report.contacts:
            known = self.contacts.get(id_)
            if info & wire.CANCELLED:
                events += [self._end(id_, "cancel", t)] if known else []
                continue
            cameras = tuple(camera for camera in range(MAX_CAMERAS) if info >> camera & 1)
            event = BoardEvent(
                "move" if known else "down", id_, x / wire.FULL_SCALE, y / wire.FULL_SCALE, cameras, t
            )
            self.contacts[id_] = event
            if not known or (known.x, known.y) != (event.x, event.y):
                events.append(event)
        return events

    def _end(self, id_: int, kind: Kind, t: float) -> BoardEvent:
        return self.contacts.pop(id_)._replace(kind=kind, t=t)


class MockBoard:
    """A board on a port with no hardware. Send to `serial:{board.port}`, and look at what arrives."""

    def __init__(self) -> None:
        self._line, self._receiver = MockPort(), Receiver()
        self.port = self._line.path
        self._events: deque[BoardEvent] = deque(maxlen=MOST_EVENTS)
        self._unclaimed: deque[BoardEvent] = deque(maxlen=MOST_EVENTS)
        self._arrived, self._closing = threading.Condition(), False
        self._thread = threading.Thread(target=self._listen, name="mock board", daemon=True)
        self._thread.start()

    @property
    def events(self) -> list[BoardEvent]:
        """The latest 100,000 events, oldest first."""
        with self._arrived:
            return list(self._events)

    @property
    def contacts(self) -> list[BoardEvent]:
        """The latest event of each contact that is down."""
        with self._arrived:
            return list(self._receiver.contacts.values())

    @property
    def crc_errors(self) -> int:
        return self._receiver.decoder.damaged

    def wait_for(self, kind: Kind, timeout_s: float = 5) -> BoardEvent:
        """Return the first event of this kind after the one returned last, or raise TimeoutError."""
        if kind not in get_args(Kind):
            raise InputError(f'There is no event "{kind}". Wait for one of {", ".join(get_args(Kind))}.')
        deadline = time.monotonic() + timeout_s
        with self._arrived:
            while self._arrived.wait_for(lambda: self._unclaimed, deadline - time.monotonic()):
                if (event := self._unclaimed.popleft()).kind == kind:
                    return event
        raise TimeoutError(f'No "{kind}" reached the board in {timeout_s} s.')

    def close(self) -> None:
        """Take in the last bytes, and free the port."""
        self._closing = True
        self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _listen(self) -> None:
        with contextlib.closing(self._line):
            while True:
                closing, data = self._closing, self._line.read(POLL_S)
                with self._arrived:
                    events = self._receiver.feed(data, time.monotonic())
                    self._events += events
                    self._unclaimed += events
                    self._arrived.notify_all()
                if closing and not data:
                    return

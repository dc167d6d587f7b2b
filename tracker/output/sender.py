"""The thread behind one line: paced to it, never behind it, and back on it after a fault."""

import logging
import threading
import time

from tracker.errors import InputError
from tracker.output import wire
from tracker.output.contract import Output, Update
from tracker.output.dialects import Dialect
from tracker.output.ledger import Ledger
from tracker.output.links import Link, LinkError
from tracker.support.meters import Durations
from tracker.types import Things

log = logging.getLogger(__name__)

RETRY_S = 0.25  # between tries to open its link


class Sender(Output):
    """Says in one dialect, on one link, which contacts are down."""

    latency: Durations

    def __init__(self, name: str, link: Link, dialect: Dialect, patient: bool = False) -> None:
        """A patient sender waits for a line that is absent."""
        self.name, self._link, self._dialect = name, link, dialect
        self.latency, self._talking = Durations(), False
        self._ledger = Ledger(dialect.capacity, dialect.slots, dialect.rest_s)
        self._changed, self._stopping = threading.Condition(), threading.Event()
        self._update, self._updated_at, self._unsent = Update(0, 0, (), 0), 0.0, False
        self._things, self._were_moving = Things(), False  # those that lie there
        try:
            link.open()
        except LinkError as error:
            if not patient:
                raise
            self._complain(error)
        self._thread = threading.Thread(target=self._serve, name=f"sender {name}", daemon=True)
        self._thread.start()

    @property
    def ready(self) -> bool:
        return self._talking

    @property
    def clients(self) -> int | None:
        return self._link.clients

    @property
    def overflow(self) -> str | None:
        if not (count := self._ledger.withheld):
            return None
        return f"{self.name} carries {self._dialect.capacity} fingers at once, and leaves out {count} more."

    def send(self, update: Update) -> None:
        with self._changed:
            self._updated_at = time.monotonic()
            things_are_news = self._dialect.has_things and self._take(update.things.lying())
            if update.touches or things_are_news:
                self._update, self._unsent = update, True
                had_room = not self._ledger.withheld
                self._ledger.update(update.touches)
                if had_room and self.overflow:
                    log.warning("%s", self.overflow)
                if not self._talking:
                    self._ledger.cancel_ended()
                self._changed.notify()

    def stop(self) -> None:
        with self._changed:
            self._cancel_all()
            self._stopping.set()
            self._changed.notify()

    def close(self, deadline: float) -> None:
        self._thread.join(deadline - time.monotonic())

    def _take(self, things: Things) -> bool:
        """Return whether they have moved, or have just come to rest. A kind that was sent once stays."""
        kinds = zip(self._things, things, strict=True)
        things = Things._make([] if new is None and old is not None else new for old, new in kinds)
        are_moving = things.all != self._things.all
        is_news, self._things, self._were_moving = are_moving or self._were_moving, things, are_moving
        return is_news

    def _serve(self) -> None:
        while not self.problem or self._reopen():
            try:
                self._link.settle(self._stopping)
                if not self._stopping.is_set():
                    self._talk()
                break
            except LinkError as error:
                self._complain(error)
            finally:
                self._talking = False
                self._link.close()
        self._link.release()

    def _reopen(self) -> bool:
        while not self._stopping.wait(RETRY_S):
            try:
                self._link.open()
            except InputError:
                continue
            return True
        return False

    def _talk(self) -> None:
        with self._changed:
            self._ledger.cancel_ended()
            self._talking = True
        repeat_at = 0.0
        while True:
            with self._changed:
                self._changed.wait_for(self._has_work, repeat_at - time.monotonic())
                if time.monotonic() - self._updated_at > wire.SILENCE_S:
                    self._cancel_all()
                listed, update, fresh = self._ledger.report(), self._update, self._unsent
                done, things, self._unsent = self._is_done(), self._things, False
            packets = self._dialect.encode_with_things(listed, things, update.t)
            line_s = sum(map(self._link.write, packets))
            now = time.monotonic()
            repeat_at = now + wire.REPEAT_S
            self.bytes_sent += sum(map(len, packets))
            if fresh:
                self.latency.add(now + line_s - update.born)
            if self.problem:
                self.problem = None
                log.info("%s works.", self.name)
            time.sleep(line_s)  # the kernel would queue a third of a second of stale touches
            if done:
                return

    def _cancel_all(self) -> None:
        self._ledger.cancel_all()
        self._things = self._things.changed(lambda _: [])

    def _has_work(self) -> bool:
        return self._ledger.has_news or (self._unsent and self._things != Things()) or self._is_done()

    def _is_done(self) -> bool:
        return self._stopping.is_set() and self._ledger.is_empty

    def _complain(self, error: LinkError) -> None:
        if not self.problem:
            log.warning("%s Waiting for it.", error)
        self.problem = str(error)

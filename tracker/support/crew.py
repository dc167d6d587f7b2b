"""Threads for work that each frame shares out. A pool's futures add a fifth to decoding a small JPEG."""

import threading
import weakref
from collections.abc import Callable
from queue import SimpleQueue

Call = Callable[[], object]
Outcome = SimpleQueue[Exception | None]
Orders = SimpleQueue[tuple[Call, Outcome] | None]


class Crew:
    """Makes calls side by side. The last is kept for the caller's own thread, which would only wait."""

    def __init__(self, name: str) -> None:
        self._name, self._threads, self._orders = name, 0, Orders()
        self._kept: Call | None = None
        self._outcomes: list[Outcome] = []

    def add(self, call: Call) -> None:
        if self._kept:
            self.begin(self._kept)
        self._kept = call

    def begin(self, call: Call) -> None:
        """Give it to a thread now."""
        if len(self._outcomes) >= self._threads:
            self._hire()
        self._outcomes.append(outcome := Outcome())
        self._orders.put((call, outcome))

    def finish(self) -> None:
        """Wait for all the calls, and raise what one of them raised."""
        if not (self._kept or self._outcomes):
            return
        kept, outcomes, self._kept, self._outcomes = self._kept, self._outcomes, None, []
        for error in [_error_of(kept) if kept else None, *(each.get() for each in outcomes)]:
            if error:
                raise error

    def _hire(self) -> None:
        """Its thread ends once the crew is dropped."""
        self._threads += 1
        threading.Thread(target=_serve, args=[self._orders], name=self._name, daemon=True).start()
        weakref.finalize(self, self._orders.put, None)


def _serve(orders: Orders) -> None:
    while order := orders.get():
        order[1].put(_error_of(order[0]))
        del order  # or its call would keep the crew alive


def _error_of(call: Call) -> Exception | None:
    try:
        call()
    except Exception as error:
        return error
    return None
